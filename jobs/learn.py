"""spark-submit jobs/learn.py INPUT... --out DIR: the learn stage of a refresh, with the same arguments."""

import sys

from aspectlex.cli import main

if __name__ == "__main__":
    sys.exit(main(["refresh", "--stage=learn", *sys.argv[1:]]))
