"""Contextual sentiment lexicons and product-aligned opinions from unlabelled reviews."""
