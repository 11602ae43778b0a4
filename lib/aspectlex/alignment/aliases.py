"""The ways in which people type a product, derived from its name or shop title."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from aspectlex.text.wordlists import words

_LONGEST_NAME = 6
_LEADING = 3  # places where a brand or a product line stands
_MEASURE = re.compile(r"\d+(?:st|nd|rd|th|g|p)|\d\d+x")
_BANNER = re.compile(r"^\s*(?:【[^】]*】|\[[^\]]*\]|the\b)\s*", re.IGNORECASE)
_UNIT = r"(?:gb|tb|mb|mp|megapixel|inch|in\b|mm|mah|ghz|oz|pack|\"|''|”|英寸|寸|万)"
_NAME_ENDS = re.compile(
    rf"[(\[,;|+]|\s(?:with|for|w/|by|-(?=\s.*\s-\s)|compatible)\s|适用|(?<![a-z0-9.])\d+(?:\.\d+)?[- ]?{_UNIT}"
    r"|(?<=[0-9a-z版])\s+(?=[\u4e00-\u9fff])",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"[\u4e00-\u9fff]+|\d+\.\d+|[^\W_\u4e00-\u9fff]+(?:['’]s)?")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6"}
VARIANT_WORDS = words("pro max mini plus air lite ultra mark mk") | _ROMAN.keys()


# How surely an alias names a product: its words are common ones; the corpus uses it as a name, though it may
# be a common word too ("Surface"); or it can be nothing else.
ORDINARY, KNOWN_NAME, SURE = range(3)


class Alias(NamedTuple):
    text: str
    certainty: int
    is_specific: bool
    """It reaches the model, and is no mere brand or product line."""
    next_word: str
    """An ordinary word that follows it in the name, as "stand" follows "iPad"."""


def name_tokens(title: str) -> list[str]:
    """The title up to where its sales copy starts."""
    name = _BANNER.sub("", unicodedata.normalize("NFKC", title))
    end = _NAME_ENDS.search(name, 2)
    return _TOKEN.findall(name[: end.start()] if end else name)[:_LONGEST_NAME]


def is_han(token: str) -> bool:
    return "\u4e00" <= token[0] <= "\u9fff"


def is_number(token: str) -> bool:
    return token.replace(".", "").isdigit()


def is_model(token: str) -> bool:
    return not is_number(token) and any(map(str.isdigit, token))


def is_camel_case(token: str) -> bool:
    return token != token.title() and not token.islower() and not token.isupper() and token.isalpha()


def aliases_of(tokens: list[str], corpus_names: Collection[str], generic: Collection[str]) -> Iterator[Alias]:
    """`corpus_names` are the words that reviewers use as product names; `generic` those that many brands use."""
    lowered = [token.lower() for token in tokens]

    def certainty(place: int) -> int:
        token, word = tokens[place], lowered[place]
        if word in generic or word in VARIANT_WORDS or _MEASURE.fullmatch(word):
            return ORDINARY
        if is_model(token) or (place < _LEADING and is_camel_case(token)) or (place == 0 and is_han(token)):
            return SURE
        return KNOWN_NAME if word in corpus_names and place < _LEADING else ORDINARY

    levels = list(map(certainty, range(len(tokens))))
    ordinary = [
        not (level or is_number(w) or w in VARIANT_WORDS or is_han(w)) for level, w in zip(levels, lowered, strict=True)
    ]
    last = max((place for place, plain in enumerate(ordinary) if not plain), default=len(tokens) - 1)
    for start, first in enumerate(lowered):
        numbered = start + 1 < len(tokens) and is_number(lowered[start + 1]) and start <= _LEADING
        if (
            is_number(first)
            or first in VARIANT_WORDS
            or first in generic
            or not (start == 0 or levels[start] or numbered)
        ):
            continue
        for end in range(start + 1, (len(tokens) if start == 0 else last + 1) + 1):
            part = tokens[start:end]
            level = SURE if len(part) > 1 and (numbered or any(levels[start:end])) else levels[start]
            alone_in_name = start == 0 and (not all(ordinary) or len(tokens) == 1)
            too_short = len(first) < (2 if start == 0 or is_model(first) else 4)
            if len(part) == 1 and (too_short or not (level or alone_in_name)):
                continue
            has_model = any(is_number(token) or is_model(token) for token in part)
            specific = has_model or end == len(tokens) or (end > last and len(part) > 1)
            next_word = lowered[end] if end < len(tokens) and ordinary[end] else ""
            yield from (Alias(text, level, specific, next_word) for text in _spellings(part))


def _spellings(tokens: list[str]) -> Iterator[str]:
    """5D Mark III is also 5D III, 5D mk3 and 5D3; 小米10 is also 米10."""
    yield re.sub(r"(?<=[\u4e00-\u9fff]) | (?=[\u4e00-\u9fff])", "", " ".join(tokens))
    lowered = [token.lower() for token in tokens]
    if len(tokens) > 1 and lowered[-1] in _ROMAN:
        stem = tokens[: -2 if lowered[-2] in ("mark", "mk") else -1]
        for mark in ([], ["mark"], ["mk"]) if stem else ():
            yield from (" ".join([*stem, *mark, numeral]) for numeral in (tokens[-1], _ROMAN[lowered[-1]]))
    if len(tokens) > 1 and is_han(tokens[0]) and len(tokens[0]) == 2 and tokens[1][0].isdigit():
        yield tokens[0][1] + " ".join(tokens[1:])
