"""Where the frozen program starts."""

import multiprocessing
import sys

from desktop_app.__main__ import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # The page reader's process starts here too.
    sys.exit(main())
