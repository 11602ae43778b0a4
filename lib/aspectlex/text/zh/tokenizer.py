"""Segment Chinese with jieba's Rust port, then split the words in which its dictionary hides an opinion."""

import html
import re
import unicodedata
from collections.abc import Sequence
from itertools import chain

import rjieba

from aspectlex.text.punctuation import STOPS
from aspectlex.text.tokens import (
    BLOCK_TAG,
    HTML_ENTITY,
    HTML_TAG,
    Kind,
    Spelling,
    Tokens,
    Vocabulary,
    tokens_from_pieces,
)
from aspectlex.text.zh import grammar as g
from aspectlex.text.zh.script import simplified

_MARKUP = re.compile(f"({HTML_TAG}|{HTML_ENTITY})")
_PREFIXES = g.DEGREE + g.NEGATOR + g.LACK + g.FILLER
_OPINIONS = g.ADJECTIVE + g.ATTITUDE + g.EVENT


def _spell(piece: str) -> Spelling:
    if "\n" in piece or "\r" in piece or BLOCK_TAG.match(piece):
        return Spelling("\n", Kind.BREAK)
    word = unicodedata.normalize("NFKC", html.unescape(piece)).lower()
    if word.isspace():
        return Spelling(" ", Kind.PAUSE)
    if not word or not word.isprintable() or (word[0] == "<" and len(word) > 1):
        return Spelling("", Kind.BLANK)
    if word[0].isalnum():
        return Spelling(word, Kind.WORD)
    return Spelling(word, Kind.STOP if word[0] in STOPS else Kind.PAUSE if word[0] in ",;:()~[]【】" else Kind.SYMBOL)


def _as_opinion(word: str) -> tuple[str, ...]:
    """The word as modifiers and a listed opinion (不太好: 不太, 好), or nothing if it is not one."""
    if g.CLASS_OF_WORD.get(word, g.OTHER) in _OPINIONS:
        return (word,)
    for cut in (2, 1):
        if g.CLASS_OF_WORD.get(word[:cut], g.OTHER) in _PREFIXES and (rest := word[cut:] and _as_opinion(word[cut:])):
            return (word[:cut], *rest)
    return ()


class _Parts(dict[str, tuple[str, ...]]):
    """jieba keeps 很快, 价格便宜 and 质量上乘 whole, and guesses at words such as 屏很."""

    def __missing__(self, word: str) -> tuple[str, ...]:
        self[word] = parts = self._split(word)
        return parts

    def _split(self, word: str) -> tuple[str, ...]:
        if word in g.CLASS_OF_WORD or not 1 < len(word) < 8 or word.isascii():
            return (word,)
        if parts := _as_opinion(word):
            return parts
        for cut in range(2, len(word)):
            parts = _as_opinion(word[cut:])
            if parts and len(rjieba.cut(word[:cut], False)) == 1 and word[:cut] not in g.CLASS_OF_WORD:
                return (word[:cut], *parts)
        for cut in range(1, len(word)):
            first, second = (g.CLASS_OF_WORD.get(part, g.OTHER) for part in (word[:cut], word[cut:]))
            both_opinions = first in _OPINIONS and second in _OPINIONS and len(word) == 4
            if both_opinions or (first in _PREFIXES and second in _PREFIXES):
                return (word[:cut], word[cut:])
        if word[0] in "很太挺蛮":
            return (word[0], word[1:]) if len(rjieba.cut(word, False)) > 1 else (word,)
        return (word,)


class Tokenizer:
    def __init__(self) -> None:
        self.vocabulary = Vocabulary(_spell)
        self._parts = _Parts()

    def __call__(self, texts: Sequence[str]) -> Tokens:
        return tokens_from_pieces([self._pieces(text) for text in texts], self.vocabulary)

    def _pieces(self, text: str) -> list[str]:
        pieces: list[str] = []
        for position, stretch in enumerate(_MARKUP.split(simplified(text))):
            if position % 2:
                pieces.append(stretch)
            else:
                pieces += chain.from_iterable(map(self._parts.__getitem__, rjieba.cut(stretch)))
        return pieces
