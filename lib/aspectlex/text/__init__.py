"""From text to candidate (feature, opinion) mentions. Free of Spark."""
