"""spark-submit jobs/parse.py INPUT... --out DIR: the parse stage of a refresh, with the same arguments."""

import sys

from aspectlex.cli import main

if __name__ == "__main__":
    sys.exit(main(["refresh", "--stage=parse", *sys.argv[1:]]))
