"""The output folder: its runs, pointers and lock. Free of Spark."""
