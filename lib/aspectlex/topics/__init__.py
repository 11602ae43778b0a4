"""Group mentions into topics, and a topic's mentions into points. Free of Spark."""
