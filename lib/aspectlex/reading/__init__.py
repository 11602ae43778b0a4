"""Files to rows, and rows to reviews. Free of Spark."""
