"""Words that a user types, in the spelling that the lexicon uses."""

import unicodedata

from aspectlex.text.en.grammar import singular
from aspectlex.text.zh.script import simplified


def plain_form(phrase: str) -> str:
    phrase = " ".join(unicodedata.normalize("NFKC", phrase).lower().split())
    return phrase if phrase.isascii() else simplified(phrase)


def feature_forms(phrase: str) -> list[str]:
    """As written, then as a singular. Only the parser knows that "lens" is no plural, so both are tried."""
    *first, last = plain_form(phrase).split(" ")
    return list(dict.fromkeys(" ".join([*first, form]) for form in (last, singular(last))))
