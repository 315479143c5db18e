import sys

from casino.runtime.imports import ignoring_working_directory

with ignoring_working_directory():
    from casino.cli import main

    sys.exit(main())
