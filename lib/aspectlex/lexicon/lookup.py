"""A learnt lexicon, applied to candidates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.arrays import Array
from aspectlex.base.schemas import ENTRIES
from aspectlex.lexicon.nodes import UNKNOWN, Nodes
from aspectlex.text.candidates import ABSENT, BLOCKED, Flag
from aspectlex.text.parses import Parses
from aspectlex.text.wordlists import general_words, listed_sign


class Lexicon:
    def __init__(self, language: str, entries: pa.Table | None = None) -> None:
        """With no entries, it is the general word list."""
        self.language = language
        self.nodes = Nodes(language, ENTRIES.empty_table() if entries is None else entries)

    def read(self, parses: Parses) -> tuple[Array, Array]:
        """Which candidates are mentions, and the sign of what the writer meant by each.

        A pair that the lexicon lacks falls back on its opinion word, then on the general word list, then on its cue.
        """
        flags, node, opinions = parses.candidates["flags"], self.nodes.of_candidates(parses), parses.strings("opinions")
        known = node != UNKNOWN
        signs, is_mention = np.zeros(len(node), np.int8), np.zeros(len(node), bool)
        signs[known] = self.nodes.column("sign")[node[known]]
        is_mention[known] = ~self.nodes.column("describes")[node[known]]
        # An opinion word alone is trusted where it is on the word list, or the sentence shows that it judges.
        distinct = opinions.dictionary_encode()
        words = general_words(self.language)
        trusted = np.array([word in words for word in distinct.dictionary.to_pylist()], bool)[
            distinct.indices.to_numpy()
        ]
        trusted |= flags & (Flag.GRADED | Flag.PREDICATIVE) > 0
        is_mention[known] &= self.nodes.is_pair[node[known]] | ((signs != 0) & trusted)[known]

        rest = np.flatnonzero(
            (flags & Flag.LOOSE == 0) & (~known | (pc.equal(opinions, ABSENT).to_numpy(False) & ~is_mention))
        )
        rest_pairs = zip(
            parses.strings("features").take(rest).to_pylist(), opinions.take(rest).to_pylist(), strict=True
        )
        signs[rest] = [listed_sign(words, feature, opinion) for feature, opinion in rest_pairs]
        unwanted = rest[(signs[rest] == 0) & (flags[rest] & Flag.CUE_AGAINST > 0)]
        signs[unwanted] = -1
        is_mention[rest] = signs[rest] != 0

        signs = np.where(flags & Flag.NEGATED > 0, -signs, signs)
        complaints = (flags & Flag.COMPLAINT > 0) & (known | (flags & Flag.LOOSE == 0))
        signs[complaints] = -1
        signs[flags & Flag.UNASSERTED > 0] = 0
        return (is_mention | complaints) & pc.not_equal(parses.strings("features"), BLOCKED).to_numpy(False), signs
