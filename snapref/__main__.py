"""`python -m snapref`."""

import sys

from snapref.cli import main

if __name__ == "__main__":
    sys.exit(main())
