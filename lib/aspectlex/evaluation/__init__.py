"""The two papers' measures and experiments, on a user's labels."""
