"""The unknowns of one lexicon: a row of X for each pair, and one for each opinion word on its own.

A word's row ties together the pairs that share it, takes the evidence of pairs too rare to be listed,
and gives those their polarity afterwards.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import Flag
from aspectlex.text.languages import language_named
from aspectlex.text.parses import Parses
from aspectlex.text.wordlists import open_words

UNKNOWN = -1
_TRUST_ON_OPEN_WORDS = 0.3


@dataclass
class Nodes:
    language: str
    table: pa.Table
    """At least `feature`, null for a word's own row, and `opinion`."""

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def __getstate__(self) -> dict[str, object]:
        """Without the caches, which are quicker to rebuild than to send."""
        return {"language": self.language, "table": self.table}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        keys = _keys(pc.fill_null(self.table["feature"], ""), self.table["opinion"])
        return {key: number for number, key in enumerate(keys.to_pylist())}

    def row(self, feature: str, opinion: str) -> dict[str, Any] | None:
        number = self._numbers.get(f"{feature}\t{opinion}")
        return None if number is None else dict(self.table.slice(number, 1).to_pylist()[0])

    def column(self, name: str) -> Array:
        return self.table[name].to_numpy()

    @cached_property
    def is_pair(self) -> Array:
        return self.table["feature"].is_valid().to_numpy()

    @cached_property
    def word_of(self) -> Array:
        """The row of each node's opinion word."""
        return self.find("", self.table["opinion"].combine_chunks())

    @cached_property
    def trust_in_network(self) -> Array:
        """What "high" or "loud" means depends on the feature, and the corpus knows that better than the network."""
        opinions = self.table["opinion"].combine_chunks().dictionary_encode()
        listed, plain_forms = open_words(self.language), language_named(self.language).plain_forms
        is_open = [not listed.isdisjoint([word, *plain_forms(word)]) for word in opinions.dictionary.to_pylist()]
        return np.where(is_open, _TRUST_ON_OPEN_WORDS, 1.0)[opinions.indices.to_numpy()]

    def find(self, features: pa.Array | str, opinions: pa.Array) -> Array:
        keys = _keys(features, opinions).dictionary_encode()
        numbers = [self._numbers.get(key, UNKNOWN) for key in keys.dictionary.to_pylist()]
        return np.array(numbers, np.int64)[keys.indices.to_numpy()]

    def of_candidates(self, parses: Parses) -> Array:
        """Each candidate's pair, or else its opinion word. A loose match counts only as a known pair."""
        opinions = parses.strings("opinions")
        pairs = self.find(parses.strings("features"), opinions)
        return np.where(
            (pairs != UNKNOWN) | (parses.candidates["flags"] & Flag.LOOSE > 0), pairs, self.find("", opinions)
        )


def _keys(features: pa.Array | str, opinions: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(features, opinions, "\t")
