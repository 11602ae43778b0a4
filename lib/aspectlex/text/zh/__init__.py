"""Chinese: tokens, word classes and pair rules."""
