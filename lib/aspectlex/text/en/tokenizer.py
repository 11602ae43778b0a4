"""Split English as the Penn Treebank does, and repair glued sentences, HTML and curly quotes on the way."""

import html
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from aspectlex.base.arrays import shifted
from aspectlex.text.punctuation import STOPS
from aspectlex.text.tokens import (
    BLOCK_TAG,
    HTML_ENTITY,
    HTML_TAG,
    Column,
    Kind,
    Spelling,
    Tokens,
    Vocabulary,
    tokens_from_pieces,
)

_APOSTROPHE = r"(?:['’‘`´]|&\#0?39;|&\#8217;|&\#x27;|&apos;|&rsquo;)"
_AUXILIARY = "do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|must|need|ai"

# Every character falls in exactly one piece. No branch looks far past what it consumes, so time is linear.
_PIECE = re.compile(
    rf"""[ ]?(?:
        [A-Za-z][a-z]*+(?<!nt)(?<!cannot)(?=[ ,])          # most words, tried first for speed
      | , | [.!?…]++(?![0-9](?<=[ ]\.[0-9]))
      | (?i:(?:{_AUXILIARY})(?=n{_APOSTROPHE}?t\b) | can(?=not\b) | n{_APOSTROPHE}t\b
            | (?:mrs?|dr|vs|approx|e\.g|i\.e|[ap]\.m)\.
            | (?:https?://|www\.)[^\s<>]{{1,300}})
      | (?:[a-z]{{3,}}+|Pros|Cons|PROS|CONS)(?=[A-Z][a-z])  # a line glued to the next: "sharpCons"
      | [0-9]++(?:[.,:/][0-9]++)++ | \.[0-9]++
      | [0-9]++(?=[A-Za-z]{{2}})(?!st\b|nd\b|rd\b|th\b)
      | [^\W_]++(?:\.(?:com|net|org)\b)?
      | (?<=\w){_APOSTROPHE}(?i:s|re|ve|ll|d|m)\b
      | [\r\n]\s*+ | \s++ | {HTML_TAG} | {HTML_ENTITY} | [:;]-?[()DP](?!\w) | -{{2,}}+ | .
    )""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN = str.maketrans({"’": "'", "‘": "'", "`": "'", "´": "'", "“": '"', "”": '"', "–": "--", "—": "--"})
_EXPANDED = {"n't": "not", "nt": "not", "ca": "can", "wo": "will", "'re": "are", "'m": "am", "'ve": "have"}
_EXPANDED |= {"'ll": "will", "&": "and"}
_PAUSES = frozenset([",", ";", ":", "(", ")", "--", "*", "•"])


def plain(piece: str) -> str:
    """The token as a clean file would spell it, with its case."""
    if piece.isascii() and piece[1:].isalpha() and piece[0] not in "`&":
        return piece.lstrip()
    return unicodedata.normalize("NFKC", html.unescape(piece).translate(_PLAIN)).strip()


def _spell(piece: str) -> Spelling:
    lead = int(piece[0] == " ")
    if "\n" in piece or "\r" in piece or BLOCK_TAG.match(piece, lead):
        return Spelling("\n", Kind.BREAK, lead)
    word = plain(piece).lower()
    word = _EXPANDED.get(word, word)
    if not word or not word.isprintable() or (word[0] == "<" and len(word) > 1):
        return Spelling("", Kind.BLANK)
    if word[-1].isalnum() or word[0].isalnum():
        return Spelling(word, Kind.WORD, lead)
    if word[0] in STOPS:
        return Spelling("?" if "?" in word else "..." if ".." in word else word[0], Kind.STOP, lead)
    return Spelling(word[:2], Kind.PAUSE if word[:2] in _PAUSES else Kind.SYMBOL, lead)


class Tokenizer:
    def __init__(self) -> None:
        self.vocabulary = Vocabulary(_spell)
        self._capitalised = Column(self.vocabulary, lambda pieces, _: np.array([p.istitle() for p in pieces], bool))

    def __call__(self, texts: Sequence[str]) -> Tokens:
        tokens = tokens_from_pieces([_PIECE.findall(text) for text in texts], self.vocabulary)
        is_word = tokens.kinds == Kind.WORD
        glued = is_word & shifted(is_word, 1) & (tokens.starts == shifted(tokens.ends, 1))
        tokens.opens_sentence |= glued & self._capitalised.take(tokens.ids)
        return tokens
