"""Which product each mention is about: names, classifier, constraints and the integer program. Free of Spark."""
