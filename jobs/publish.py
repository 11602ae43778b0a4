"""spark-submit jobs/publish.py INPUT... --out DIR: the publish stage of a refresh, with the same arguments."""

import sys

from aspectlex.cli import main

if __name__ == "__main__":
    sys.exit(main(["refresh", "--stage=publish", *sys.argv[1:]]))
