"""The shipped network that finds where people judge something, in any language."""
