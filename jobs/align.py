"""spark-submit jobs/align.py INPUT... --out DIR: the align stage of a refresh, with the same arguments."""

import sys

from aspectlex.cli import main

if __name__ == "__main__":
    sys.exit(main(["refresh", "--stage=align", *sys.argv[1:]]))
