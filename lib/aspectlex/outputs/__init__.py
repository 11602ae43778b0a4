"""Query a run, and render it: the report and the exports. Free of Spark."""
