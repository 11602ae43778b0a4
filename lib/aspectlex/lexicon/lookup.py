"""A learnt lexicon, applied to candidates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.arrays import Array
from aspectlex.base.schemas import ENTRIES
from aspectlex.lexicon.nodes import UNKNOWN, Nodes
from aspectlex.text.candidates import ABSENT, BLOCKED, FULL_LEAN, Flag
from aspectlex.text.parses import Parses
from aspectlex.text.wordlists import general_words, listed_sign

_SHARE_OF_SCORE = 0.4
_SURE_LEAN = 0.85
"""What the network needs to overrule a pair such as (price, high), however small its score."""


class DomainLexicon:
    def __init__(self, language: str, entries: pa.Table | None = None) -> None:
        """With no entries, the network's polarity stands, and the rules' candidates get the general word list's."""
        self.language = language
        self.nodes = Nodes(language, ENTRIES.empty_table() if entries is None else entries)

    def read(self, parses: Parses) -> tuple[Array, Array]:
        """Which candidates are mentions, and the sign of what the writer meant by each."""
        node, heard = self.nodes.of_candidates(parses), parses.candidates["flags"] & Flag.HEARD > 0
        is_mention, signs = heard.copy(), np.zeros(len(node), np.int8)
        signs[heard] = self._weighed(parses.candidates[heard], node[heard])
        if not heard.all():
            is_mention[~heard], signs[~heard] = self._looked_up(parses, np.flatnonzero(~heard), node[~heard])
        return is_mention & pc.not_equal(parses.strings("features"), BLOCKED).to_numpy(False), signs

    def _of_nodes(self, column: str, node: Array) -> Array:
        """Zero for `UNKNOWN`."""
        return np.concatenate((self.nodes.column(column), [0]))[node]

    def _weighed(self, candidates: Array, node: Array) -> Array:
        """The corpus says what a pair usually means, and the network how this sentence differs from the usual.

        So the lexicon moves the network's lean by a share of its score, and by as much again as it is surer of the pair
        than the network is on average.
        """
        flags = candidates["flags"]
        sign, score, usual_lean = (self._of_nodes(column, node) for column in ("sign", "score", "lean"))
        # "Too sweet" is a complaint whatever "sweet" means.
        direction = sign * np.where(flags & Flag.NEGATED > 0, -1, 1) * (flags & Flag.COMPLAINT == 0)
        trust = np.append(self.nodes.trust_in_network, 1)[node]
        pull = _SHARE_OF_SCORE * abs(score) + np.maximum(sign * (score - trust * usual_lean), 0)
        depends_on_feature = (trust < 1) & np.append(self.nodes.is_pair, False)[node]
        pull = np.maximum(pull, depends_on_feature * trust * _SURE_LEAN)
        lean = trust * candidates["lean"] / FULL_LEAN + direction * pull
        is_fixed = (self._of_nodes("confidence", node) == 1) & (flags & (Flag.COMPLAINT | Flag.REQUEST) == 0)
        return np.where(is_fixed, direction, np.sign(lean) * (flags & Flag.UNASSERTED == 0))

    def _looked_up(self, parses: Parses, chosen: Array, node: Array) -> tuple[Array, Array]:
        """A rule's pair that the lexicon lacks falls back on its opinion word, the general word list, then its cue."""
        flags, opinions = parses.candidates["flags"][chosen], parses.strings("opinions").take(chosen)
        known, words = node != UNKNOWN, general_words(self.language)
        signs = self._of_nodes("sign", node)
        is_mention = known & (self._of_nodes("describes", node) == 0)
        # An opinion word alone is trusted where it is on the word list, or the sentence shows that it judges.
        trusted = pc.is_in(opinions, pa.array(list(words))).to_numpy(False)
        trusted |= flags & (Flag.GRADED | Flag.PREDICATIVE) > 0
        is_mention[known] &= self.nodes.is_pair[node[known]] | ((signs != 0) & trusted)[known]

        unexplained_absence = pc.equal(opinions, ABSENT).to_numpy(False) & ~is_mention
        rest = np.flatnonzero((flags & Flag.LOOSE == 0) & (~known | unexplained_absence))
        features = parses.strings("features").take(chosen[rest])
        rest_pairs = zip(features.to_pylist(), opinions.take(rest).to_pylist(), strict=True)
        signs[rest] = [listed_sign(words, feature, opinion) for feature, opinion in rest_pairs]
        unwanted = rest[(signs[rest] == 0) & (flags[rest] & Flag.CUE_AGAINST > 0)]
        signs[unwanted] = -1
        is_mention[rest] = signs[rest] != 0

        signs = np.where(flags & Flag.NEGATED > 0, -signs, signs)
        complaints = (flags & Flag.COMPLAINT > 0) & (known | (flags & Flag.LOOSE == 0))
        signs[complaints] = -1
        signs[flags & Flag.UNASSERTED > 0] = 0
        return is_mention | complaints, signs
