"""What was decided about an input as a whole. A run keeps it, since one appended night may be too small to show it."""

import re
from collections.abc import Iterable

from pydantic import BaseModel

_DESCRIBED_SCALE = re.compile(r"\brating(?: ← ([^,(]+))?.*\(ratings out of ([\d.]+)\)")


class Conventions(BaseModel, frozen=True):
    rating_scales: dict[str, float] = {}
    """By the column's plain name."""
    day_first: dict[str, bool] = {}
    texts: list[str] = []
    """The columns that were read as text for what they hold."""
    headlines: list[str] = []
    """Those that are named like the text, and were found to be the title."""

    @classmethod
    def described_in(cls, mappings: Iterable[str]) -> Conventions:
        """A run of the first release kept only the descriptions of its columns, which name any scale but 5."""
        found = filter(None, map(_DESCRIBED_SCALE.search, mappings))
        scales = {"".join(filter(str.isalnum, (one[1] or "rating").lower())): float(one[2]) for one in found}
        return cls(rating_scales=scales)
