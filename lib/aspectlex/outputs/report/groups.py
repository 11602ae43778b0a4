"""Suggest features that mean the same: people say the same telling things of them."""

import numpy as np
import pyarrow as pa

_FEATURES_COMPARED = 250
_LEAST_OPINIONS = 5
_LEAST_LIKENESS = 0.4
_MOST_GROUPS = 25


def suggested_groups(entries: pa.Table) -> list[list[str]]:
    """For one lexicon's entries. A group's most frequent feature comes first.

    A feature is a vector of its positive PMI with each opinion. Two are grouped if each is the other's nearest, and
    a rarer one joins its nearest if the two are as alike as the typical such pair.
    """
    totals = entries.group_by("feature").aggregate([("count", "sum"), ("opinion", "count")]).to_pylist()
    totals.sort(key=lambda row: (-row["count_sum"], row["feature"]))
    names = [row["feature"] for row in totals if row["opinion_count"] >= _LEAST_OPINIONS][:_FEATURES_COMPARED]
    if len(names) < 2:
        return []
    number, opinions = (
        {name: n for n, name in enumerate(names)},
        entries["opinion"].combine_chunks().dictionary_encode(),
    )
    rows = np.array([number.get(name, len(names)) for name in entries["feature"].to_pylist()])
    counts = np.zeros((len(names) + 1, len(opinions.dictionary)))
    np.add.at(counts, (rows, opinions.indices.to_numpy()), entries["count"].to_numpy())
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    vectors = (np.log((counts + 1) / (expected + 1)).clip(0) * np.log1p(counts))[:-1]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    likeness = vectors @ vectors.T - 2 * np.eye(len(names))
    nearest, best = likeness.argmax(axis=1), likeness.max(axis=1)
    mutual = (nearest[nearest] == np.arange(len(names))) & (best >= _LEAST_LIKENESS)
    typical = np.median(best[mutual]) if mutual.any() else 1
    groups: dict[int, list[str]] = {}
    for feature, other in enumerate(nearest.tolist()):
        if mutual[feature] or (mutual[other] and best[feature] >= typical):
            groups.setdefault(min(other, int(nearest[other])), []).append(names[feature])
    return list(groups.values())[:_MOST_GROUPS]
