"""English: tokens, dependency parsers and pair rules."""
