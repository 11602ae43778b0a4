"""The phrases whose company marks a noun phrase as part of the product: "of the phone", "phone has"."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.candidates import Mark
from aspectlex.text.languages import language_named
from aspectlex.text.parses import Parses
from aspectlex.text.tokens import word_hash

_PRODUCT_NOUNS = 3


def product_nouns(parses: Parses, language: str) -> list[str]:
    """What reviewers call the product: the nouns that most often follow "this"."""
    pointed_at = shifted(np.isin(parses.hashes, [word_hash(word) for word in language_named(language).pointers]), 1)
    chosen = pointed_at[parses.has(Mark.ENDS_PHRASE)]
    counts = Counter(parses.strings("phrases").filter(chosen).to_pylist())
    nouns = [noun for noun in counts if noun not in language_named(language).empty_nouns]
    return sorted(nouns, key=lambda noun: (-counts[noun], noun))[:_PRODUCT_NOUNS]


def discriminators_for(nouns: Sequence[str], language: str) -> list[str]:
    return [template.format(noun) for noun in nouns for template in language_named(language).discriminators]


def clauses_with(parses: Parses, phrases: Sequence[Sequence[int]]) -> Array:
    """Whether each clause holds one of the phrases, which are given as token hashes."""
    found = np.zeros(np.count_nonzero(parses.has(Mark.OPENS_CLAUSE)), bool)
    hashes, clauses = parses.hashes, parses.clause_of_token
    for phrase in filter(len, phrases):
        starts = np.flatnonzero(hashes[: max(len(hashes) - len(phrase) + 1, 0)] == phrase[0])
        for offset, token in enumerate(phrase):
            starts = starts[(hashes[starts + offset] == token) & (clauses[starts + offset] == clauses[starts])]
        found[clauses[starts]] = True
    return found
