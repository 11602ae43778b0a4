"""The HTML report: one file that works offline. These limits keep it small on any corpus."""

MOST_DOMAINS = 20
MOST_FEATURES = 50
"""Per language and domain."""
MOST_PRODUCTS = 60
"""Per domain."""
MOST_BYTES = 9_500_000
