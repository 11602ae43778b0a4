"""The formats that recommender research reads."""
