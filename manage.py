#!/usr/bin/env python
"""The same as the `casino` command."""

import sys

from casino.cli import main

if __name__ == "__main__":
    sys.exit(main())
