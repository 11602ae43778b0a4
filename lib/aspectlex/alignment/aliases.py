"""The ways in which people type a product, derived from its name or shop title."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from aspectlex.text.languages import LANGUAGES, language_named
from aspectlex.text.words import UNSPACED, is_unspaced

_LONGEST_NAME = 6
_LEADING = 3  # places where a brand or a product line stands

# A title may mix languages, so every language's wording applies to it.
_TITLES = [language_named(code).products.titles for code in LANGUAGES]
_BANNER = re.compile(rf"^\s*(?:{'|'.join(titles.banner for titles in _TITLES)})\s*", re.IGNORECASE)
_MEASURE = rf"(?<![a-z0-9.])\d+(?:\.\d+)?[- ]?(?:{'|'.join(titles.units for titles in _TITLES)})"
_NAME_ENDS = re.compile("|".join([*(titles.sales_copy for titles in _TITLES), _MEASURE]), re.IGNORECASE)
_PURPOSE = re.compile("|".join(titles.purpose for titles in _TITLES))
_NOT_A_MODEL = re.compile("|".join(titles.not_models for titles in _TITLES))
VARIANT_WORDS = frozenset(word for titles in _TITLES for word in titles.variants)

_TOKEN = re.compile(rf"[{UNSPACED}]+|\d+\.\d+|[^\W_{UNSPACED}]+(?:['’]s)?")
_PART = re.compile(r"[a-z]+|[0-9]+|[^\W_]")
_NEEDLESS_SPACE = re.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")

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


def name_parts(name: str) -> list[str]:
    """In lower case, with letters and digits apart, so that "D-90" and "d90" have the same."""
    return _PART.findall(name.lower())


def without_purpose(title: str) -> str:
    """A "case for iPad" is not called iPad."""
    return _PURPOSE.split(title, 1)[0]


def is_number(token: str) -> bool:
    return token.replace(".", "").isdigit()


def is_model(token: str) -> bool:
    return not is_number(token) and any(map(str.isdigit, token))


def is_camel_case(token: str) -> bool:
    return token != token.title() and not token.islower() and not token.isupper() and token.isalpha()


def _certainty(token: str, place: int, corpus_names: Collection[str], generic: Collection[str]) -> int:
    word = token.lower()
    if word in generic or word in VARIANT_WORDS or _NOT_A_MODEL.fullmatch(word):
        return ORDINARY
    if is_model(token) or (place < _LEADING and is_camel_case(token)) or (place == 0 and is_unspaced(token)):
        return SURE
    return KNOWN_NAME if word in corpus_names and place < _LEADING else ORDINARY


def _is_plain(word: str, certainty: int) -> bool:
    return certainty == ORDINARY and not (is_number(word) or word in VARIANT_WORDS or is_unspaced(word))


def aliases_of(tokens: list[str], corpus_names: Collection[str], generic: Collection[str]) -> Iterator[Alias]:
    """`corpus_names` are the words that reviewers use as product names; `generic` those that many brands use."""
    lowered = [token.lower() for token in tokens]
    levels = [_certainty(token, place, corpus_names, generic) for place, token in enumerate(tokens)]
    plain = list(map(_is_plain, lowered, levels, strict=True))
    last_telling = max((place for place, is_plain in enumerate(plain) if not is_plain), default=len(tokens) - 1)
    for start, first in enumerate(lowered):
        numbered = start <= _LEADING and start + 1 < len(tokens) and is_number(lowered[start + 1])
        may_lead = start == 0 or levels[start] > ORDINARY or numbered
        if not may_lead or is_number(first) or first in VARIANT_WORDS or first in generic:
            continue
        is_brand = start == 0 and (not all(plain) or len(tokens) == 1)
        long_enough = len(first) >= (2 if start == 0 or is_model(first) else 4)
        stands_alone = long_enough and (is_brand or levels[start] > ORDINARY)
        shortest, longest = start + (1 if stands_alone else 2), len(tokens) if start == 0 else last_telling + 1
        for end in range(shortest, longest + 1):
            part = tokens[start:end]
            level = SURE if len(part) > 1 and (numbered or any(levels[start:end])) else levels[start]
            has_model = any(is_number(token) or is_model(token) for token in part)
            specific = has_model or end == len(tokens) or (end > last_telling and len(part) > 1)
            next_word = lowered[end] if end < len(tokens) and plain[end] else ""
            yield from (Alias(text, level, specific, next_word) for text in _spellings(part))


def _spellings(tokens: list[str]) -> Iterator[str]:
    yield _NEEDLESS_SPACE.sub("", " ".join(tokens))
    for titles in _TITLES:
        yield from titles.other_spellings(tokens)


def plurals_of(name: str) -> list[str]:
    return [plural for titles in _TITLES for plural in titles.plurals(name)]
