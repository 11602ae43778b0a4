"""Review classifiers, evidence, the objective and its solver. Free of Spark."""
