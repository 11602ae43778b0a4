"""spark-submit jobs/refresh.py INPUT... --out DIR, with the arguments of `aspectlex refresh`."""

import sys

from aspectlex.cli import main

if __name__ == "__main__":
    sys.exit(main(["refresh", *sys.argv[1:]]))
