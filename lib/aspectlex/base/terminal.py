def printable(text: str) -> str:
    """A review's control characters must not drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
