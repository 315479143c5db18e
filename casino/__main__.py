import sys

from casino.cli import main

sys.exit(main())
