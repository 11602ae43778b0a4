"""What a language must tell about the way its speakers name, point at and compare products."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product
from typing import NamedTuple


class Clue(IntEnum):
    """A kind of phrase that shows which product the words around it are about."""

    THIS = 1  # the item: "this one"
    FORMER = 2  # another product, with no need of a name: "my old"
    OTHERS = 3  # other products, if the phrase is about products at all: "other", "elsewhere"
    APART = 4  # sets a name that follows apart from the item: "original", "wife's"
    EARLIER = 5  # opens a story of the past: "I used to"
    THAN = 6  # comes before the standard of a comparison
    INSTEAD = 7  # turns to an alternative: "stick with"
    TURN = 8  # may end a passage: "but", "now"
    PRONOUN = 9  # carries a passage on: "it", "which"


def phrases(*slots: str) -> list[str]:
    """Every way to fill the slots in turn. A slot lists its choices between commas."""
    choices = [[choice.strip() for choice in slot.split(",")] for slot in slots]
    return [" ".join(filter(None, parts)) for parts in product(*choices)]


class NameSurvey(NamedTuple):
    products: Counter[str]
    """Names that stand where a product's name does, and the number of reviews in which they do."""
    proper_nouns: Collection[str]
    """Any other frequent names: shops, makers of parts, places."""


@dataclass(frozen=True)
class TitleWording:
    """How a shop's title is cut down to a product's name, and how people shorten that."""

    banner: str
    """A pattern for what may stand before the name."""
    sales_copy: str
    """A pattern for where the name ends."""
    purpose: str
    """A pattern for what leads to the product that an accessory is for."""
    units: str
    """A pattern for the units of a measure, which ends the name too."""
    not_models: str
    """A pattern for whole words that look like a model's number."""
    variants: frozenset[str]
    """Words that tell a product line's members apart."""
    other_spellings: Callable[[list[str]], Iterable[str]]
    plurals: Callable[[str], Iterable[str]]


@dataclass(frozen=True)
class ProductWording:
    clues: Mapping[Clue, Sequence[str]]
    not_clues: Sequence[str]
    """Longer phrases that hold a clue and mean something else."""
    determiners: Sequence[str]
    """Words that may stand between a clue and the name that it bears on."""
    before_shops: Sequence[str]
    """Words after which a name is that of a shop or a platform."""
    survey_names: Callable[[Sequence[str]], NameSurvey]
    titles: TitleWording

    comparative: re.Pattern[str]
    """The words that make a sentence comparative. What follows one is the standard of the comparison."""
    to_standard: re.Pattern[str]
    """What may stand between such a word and its standard."""
    standard_precedes_opinion: bool
    listed: re.Pattern[str]
    """What joins the members of a list."""
    peers: re.Pattern[str]
    """The start of a phrase for products at large, which is a standard wherever it stands."""
    after_peers: re.Pattern[str] | None
    """What makes the phrase before it one."""
    owner_to_aspect: re.Pattern[str]
    aspect_to_owner: re.Pattern[str] | None
    characters_per_step: float
    """Distances are counted in steps, so that one set of weights serves every language."""
