"""What a network is told of an English token's spelling."""

import re
import string

from aspectlex.text.en.tokenizer import plain
from aspectlex.text.tokens import UnitSpelling

_SHAPE = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "d" * 10)
_RUN = re.compile(r"(.)\1+")
_VOWELS = str.maketrans("", "", "aeiouy")


def shape(piece: str) -> str:
    return "#" + _RUN.sub(r"\1\1", plain(piece)[:8].translate(_SHAPE))


def unit_spellings(piece: str, word: str) -> list[UnitSpelling]:
    """Without its repeats, "goooood" is "good"; without its vowels too, "delicous" is "delicious"."""
    single = _RUN.sub(r"\1", word)
    hints = "^" + word[:3], word[-3:] + "$", shape(piece), "_" + single[:1] + single[1:].translate(_VOWELS)
    return [UnitSpelling(word, word, "~" + single, "", hints)]
