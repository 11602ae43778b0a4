"""All that differs between languages, as one object each. A language is a folder here that defines `LANGUAGE`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module
from importlib.resources import files
from typing import ClassVar, Protocol

from aspectlex.base.arrays import Array
from aspectlex.base.settings import ParseSettings
from aspectlex.text.candidates import Analysis
from aspectlex.text.product_wording import ProductWording
from aspectlex.text.tokens import Tokens, UnitSpelling, Vocabulary

LANGUAGES = tuple(
    sorted(folder.name for folder in files("aspectlex.text").iterdir() if (folder / "opinion_words.toml").is_file())
)


class AnyTokenizer(Protocol):
    vocabulary: Vocabulary

    def __call__(self, texts: Sequence[str]) -> Tokens: ...


class Analyser(Protocol):
    vocabulary: Vocabulary

    def __call__(self, texts: Sequence[str]) -> Analysis: ...


class SeedClassifier(Protocol):
    def grow_from_seeds(self, texts: Sequence[str]) -> tuple[Array, Array]: ...

    def seed_scores(self, texts: Sequence[str], items: Array, weights: Array) -> Array: ...


class LabelWording(Protocol):
    def is_shifted(self, before: str, opinion: str) -> bool:
        """Whether a negation or "too", in the opinion or in its clause before it, changes what it means."""

    def bare_opinion(self, opinion: str) -> str:
        """As the lexicon spells it, with no degree word."""


class Language(ABC):
    code: ClassVar[str]
    parse_version: ClassVar[int]
    """Raise it when a change to the code changes any parse. `tests/text/test_versions.py` fails until you do."""
    script: ClassVar[re.Pattern[str] | None] = None
    """A character that only this language writes. The one with none takes the text that no other claims."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The packages whose version bears on its tokens."""
    marked_words: ClassVar[Mapping[int, frozenset[str]]]
    cue_words: ClassVar[Mapping[int, frozenset[str]]]
    absences: ClassVar[frozenset[str]]
    """The opinions that say only that their feature is missing."""

    pointers: ClassVar[tuple[str, ...]]
    """Words such as "this", after which reviewers name the product."""
    empty_nouns: ClassVar[frozenset[str]] = frozenset()
    """What follows a pointer and is no product: "this one"."""
    discriminators: ClassVar[tuple[str, ...]]
    """Templates, over the product's noun, of the phrases that PMI counts."""

    @cached_property
    def products(self) -> ProductWording:
        """From its folder's `product_wording`, whose patterns only alignment needs compiled."""
        return import_module(f"aspectlex.text.{self.code}.product_wording").WORDING

    @cached_property
    def labels(self) -> LabelWording:
        """Its folder's `label_wording`."""
        return import_module(f"aspectlex.text.{self.code}.label_wording")

    @abstractmethod
    def tokenizer(self) -> AnyTokenizer: ...

    @abstractmethod
    def rules(self, settings: ParseSettings) -> Analyser:
        """The paper's extraction: noun phrases, and rules that pair them with opinions."""

    @abstractmethod
    def unit_spellings(self, piece: str, word: str) -> list[UnitSpelling]:
        """A token as the network reads it: as one unit, or as one for each character."""

    @abstractmethod
    def feature_form(self, units: list[str]) -> str: ...

    @abstractmethod
    def opinion_form(self, units: list[str]) -> str:
        """One form for the wordings that differ only in inflection, degree or amount."""

    def uses_rules(self, settings: ParseSettings) -> bool:
        return settings.extractor == "rules"

    def rule_weights(self, settings: ParseSettings) -> list[bytes]:
        """Of any parser that the rules stand on."""
        return []

    def seed_classifier(self) -> SeedClassifier | None:
        """The polarity paper's review classifier, where that is not Hu and Liu's."""
        return None

    def respelt(self, text: str) -> str:
        """In the script that the lexicon uses, at the same length."""
        return text

    def singular(self, noun: str) -> str:
        return noun

    def plain_forms(self, adjective: str) -> list[str]:
        """What it may be the comparative or superlative of."""
        return []

    def listed_verbs(self) -> Mapping[str, str]:
        """Each inflection of the word list's verbs, with its verb."""
        return {}


@cache
def language_named(code: str) -> Language:
    return import_module(f"aspectlex.text.{code}").LANGUAGE


@cache
def _scripts() -> list[tuple[Callable[[str], object], Language]]:
    ordered = sorted(map(language_named, LANGUAGES), key=lambda language: language.script is None)
    return [(language.script.search if language.script else lambda _: True, language) for language in ordered]


def language_writing(phrase: str) -> Language:
    """The language of a few words, which only their script can tell."""
    return next(language for writes, language in _scripts() if writes(phrase))
