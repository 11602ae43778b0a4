"""Text that was UTF-8, and was once opened as Windows-1252 or the like: "wasnâ€™t"."""

import re
from functools import lru_cache

import numpy as np

from aspectlex.base.arrays import Array

# A garbled character starts with one of these, and the space may once have been a no-break space.
_SUSPECT = re.compile(r"[\xc2-\xf4][^\x00-\x7f]++(?: [^\x00-\x7f]++)*+|[ÃÂ] ")


@lru_cache(maxsize=10_000)
def _repaired(before: str, stretch: str, after: str) -> str:
    """ftfy needs the neighbouring characters to tell garbling from accents."""
    import ftfy

    fixed = ftfy.fix_encoding(before + stretch + after)
    return (
        fixed[len(before) : len(fixed) - len(after)] if fixed.startswith(before) and fixed.endswith(after) else stretch
    )


def ungarbled(text: str) -> tuple[str, Array | None]:
    """If it changes, also where each of its characters, and its end, lie in the text as given."""
    pieces, places, done = [], [], 0
    for found in () if text.isascii() else _SUSPECT.finditer(text):
        start, end = found.span()
        before, after = (side if side.isascii() else "" for side in (text[start - 1 : start], text[end : end + 1]))
        if (fixed := _repaired(before, found[0], after)) and fixed != found[0]:
            # Each byte of a character had become one character, or several if it was garbled again.
            ends = np.cumsum([0, *(len(character.encode(errors="replace")) for character in fixed)])
            pieces += [text[done:start], fixed]
            places += [np.arange(done, start), start + ends[:-1] * (end - start) // ends[-1]]
            done = end
    if not pieces:
        return text, None
    return "".join([*pieces, text[done:]]), np.concatenate([*places, np.arange(done, len(text) + 1)])
