"""The general opinion words that ship with each language: those whose polarity no feature changes."""

import tomllib
from functools import cache
from importlib.resources import files

from aspectlex.text.candidates import ABSENT

SIGNS = {"positive": 1, "negative": -1}


def words(text: str) -> frozenset[str]:
    """A set written as one string. An underscore stands for a space inside an entry."""
    return frozenset(word.replace("_", " ") for word in text.split())


@cache
def _sides(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files(f"aspectlex.text.{language}") / "opinion_words.toml").read_text("utf-8"))


@cache
def neutral_words(language: str) -> frozenset[str]:
    return words(_sides(language)["adjectives"]["neutral"])


@cache
def shipped_lists(language: str) -> dict[str, dict[str, int]]:
    """For each word class, each word's sign."""
    return {
        word_class: {word: SIGNS.get(side, 0) for side, text in sides.items() for word in sorted(words(text))}
        for word_class, sides in _sides(language).items()
    }


@cache
def open_words(language: str) -> frozenset[str]:
    """Adjectives whose polarity depends on the feature: high, long, loud."""
    return words(_sides(language)["adjectives"]["open"])


@cache
def general_words(language: str) -> dict[str, int]:
    """The sign of each listed opinion, in the form that the lexicon uses."""
    lists = (signs for word_class, signs in shipped_lists(language).items() if word_class != "verdicts")
    return {word: sign for signs in lists for word, sign in signs.items() if sign}


def listed_sign(signs: dict[str, int], feature: str | None, opinion: str) -> int:
    """What a word list says of a pair. The lack of something bad is good, and a phrase follows its listed word."""
    if opinion == ABSENT:
        return -signs.get(feature or "", 0)
    if opinion in signs or " " not in opinion:
        return signs.get(opinion, 0)
    first, *_, last = opinion.split(" ")
    if first == "stop":
        return -1
    return signs.get(first, 0) if " to " in opinion else signs.get(last) or signs.get(first, 0)
