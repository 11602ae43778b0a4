"""Learn what reviews say about which part of which product, with no labels. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from aspectlex.errors import UserError

if TYPE_CHECKING:
    from aspectlex.api import Annotation, Entry, Lexicon, Mention, learn, load

__all__ = ["Annotation", "Entry", "Lexicon", "Mention", "UserError", "learn", "load"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `aspectlex --help` imports nothing heavy."""
    if name not in __all__:
        raise AttributeError(f"module 'aspectlex' has no attribute {name!r}")
    from aspectlex import api

    return getattr(api, name)
