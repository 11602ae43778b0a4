"""Apply what a run learnt to a review. Free of Spark."""
