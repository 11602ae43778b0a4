"""The Spark side: DataFrame in, DataFrame out, and the wrappers that run the three cores on executors."""
