"""A model-written sample of reviews, and what `aspectlex demo` shows of its run."""
