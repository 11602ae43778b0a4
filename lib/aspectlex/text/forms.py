"""Words that a user types, in the spelling that the lexicon uses."""

import unicodedata

from aspectlex.text.languages import language_writing


def plain_form(phrase: str) -> str:
    phrase = " ".join(unicodedata.normalize("NFKC", phrase).lower().split())
    return language_writing(phrase).respelt(phrase)


def feature_forms(phrase: str) -> list[str]:
    """As written, then as a singular. Only the context shows that "lens" is no plural, so both are tried."""
    *first, last = plain_form(phrase).split(" ")
    return list(dict.fromkeys(" ".join([*first, form]) for form in (last, language_writing(last).singular(last))))
