"""spark-submit jobs/doctor.py, with the arguments of `aspectlex doctor`."""

import sys

from aspectlex.cli import main

if __name__ == "__main__":
    sys.exit(main(["doctor", *sys.argv[1:]]))
