"""Tell the pairs that judge a feature from those that only describe: "red wine", "front desk", "good faith"."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.arrays import Array
from aspectlex.lexicon.nodes import UNKNOWN, Nodes
from aspectlex.text.candidates import ABSENT
from aspectlex.text.wordlists import shipped_lists

_STRONG_SCORE = 0.45
_LEAST_JUDGED_SHARE, _IDIOM_SHARE = 0.03, 0.1


def _among(column: pa.ChunkedArray, words: Collection[str]) -> Array:
    return pc.is_in(column, pa.array(sorted(words), pa.string())).to_numpy()


def describes(nodes: Nodes, scores: Array, listed: Array, sure_features: Collection[str] = ()) -> Array:
    """Whether each node only describes.

    Words that judge are often graded ("very bright") or predicative ("is bright"), and so are the words said of a
    real feature. "Front" is seldom either, nor is "hard" before "drive", nor anything said of "faith". Where that
    sign is weak, only a strong score keeps a pair.
    """
    count, judged, graded, frequency = (nodes.column(name) for name in ("count", "judged", "graded", "feature_count"))
    features, opinions, lists = nodes.table["feature"], nodes.table["opinion"], shipped_lists(nodes.language)
    absent, strong = _among(opinions, {ABSENT}), abs(scores) >= _STRONG_SCORE

    # Rare words and pairs lean on a prior, and on their word's rate.
    word = np.where(nodes.word_of == UNKNOWN, np.arange(len(nodes)), nodes.word_of)
    word_judged, word_graded = (judged[word] + 0.5) / (count[word] + 3), (graded[word] + 0.1) / (count[word] + 3)
    pair_judged = (judged + 8 * word_judged) / (count + 8)
    is_opinion = (
        (listed != 0) | _among(opinions, set(lists["adjectives"])) | ((word_graded >= 0.05) & (word_judged >= 0.2))
    )
    judges = np.where(is_opinion, (pair_judged >= 0.03) | strong, (pair_judged >= 0.3) & strong) & ~absent

    feature = features.combine_chunks().dictionary_encode(null_encoding="encode").indices.to_numpy()
    judgements = np.bincount(feature, judged * judges)[feature]
    is_fault = _among(features, {noun for noun, sign in lists["nouns"].items() if sign < 0})
    is_verdict = _among(
        features, {word for name in lists if name != "verdicts" for word, sign in lists[name].items() if sign}
    )
    # A frequent noun that only one word ever judges is half of an idiom.
    varied = (np.bincount(feature, judges & (judged > 0))[feature] > 1) | (judgements >= _IDIOM_SHARE * frequency)
    is_judged = varied & (judgements >= np.maximum(_LEAST_JUDGED_SHARE * frequency, 1))
    is_feature = np.where(is_fault, (listed == 0) | absent, is_judged & ~is_verdict) | _among(features, sure_features)
    often_absent = is_fault | ((count >= 0.01 * frequency) & (judgements >= 3))
    return ~np.where(nodes.is_pair, is_feature & (judges | (absent & often_absent)), judges)
