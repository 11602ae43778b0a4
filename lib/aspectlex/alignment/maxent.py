"""The alignment paper's classifier: is this object this aspect's? Maximum entropy over its three feature sets."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from aspectlex.alignment.document import Document
from aspectlex.base.arrays import bounds_of

FEATURE_SETS = ("basic", "relational", "special")
_FURTHEST = 4


def _joined(candidate: int, places: dict[str, set[int]], context: list[str]) -> list[str]:
    held = [place for place, objects in places.items() if candidate in objects]
    conjunctions = [f"{place} & {fact}" for place in held for fact in context]
    return ["bias", *context, *held, *conjunctions]


def _sentence_type(document: Document, sentence: int) -> int:
    """The paper's three: objects alone, objects and aspects, or no object."""
    if sentence not in document.mentions_in:
        return 3
    return 2 if sentence in document.aspects_in else 1


def _instances(document: Document, sets: Collection[str]) -> Iterator[list[list[str]]]:
    """For each aspect and object, the features that are on.

    A feature that is the same for all objects cannot choose among them, so each is also joined with where
    the object stands. The paper's object features are read as "the candidate is that object".
    """
    frequency = Counter(mention.object for mention in document.mentions)
    special = {"first": document.mentions[0].object, "most frequent": frequency.most_common(1)[0][0]}
    for start, _ in document.aspects:
        present = document.sentence_at(start)
        roles = {
            "present": present,
            "previous": document.previous_sentence(present),
            "nearest": document.nearest_sentence(present),
        }
        context, places = [], {}
        for role, sentence in roles.items():
            if sentence is None:
                continue
            if "basic" in sets:
                kind = _sentence_type(document, sentence)
                context += [f"{role} type {kind}", f"{role} comparative {bool(document.comparative_words(sentence))}"]
            if "relational" in sets and role != "present":
                context.append(f"{role} distance {min(abs(sentence - present) - 1, _FURTHEST)}")
            if ("basic" if role == "present" else "relational") in sets:
                places[f"in {role}"] = {mention.object for mention in document.mentions_in.get(sentence, [])}
        if "special" in sets:
            places |= {name: {named} for name, named in special.items()}
        yield [_joined(candidate, places, context) for candidate in range(len(document.names))]


@dataclass
class MaxEnt:
    weights: dict[str, float]
    sets: Collection[str] = FEATURE_SETS

    def probabilities(self, documents: Sequence[Document]) -> list[list[list[float]]]:
        def chance(features: list[str]) -> float:
            return 1 / (1 + math.exp(-sum(self.weights.get(feature, 0) for feature in features)))

        return [[list(map(chance, aspect)) for aspect in _instances(document, self.sets)] for document in documents]


def train_maxent(
    documents: Sequence[Document], answers: Sequence[Sequence[frozenset[int]]], sets: Collection[str] = FEATURE_SETS
) -> MaxEnt:
    from scipy import sparse

    from aspectlex.base.logistic import fit_logistic

    numbers = {"bias": 0}
    rows, labels = [], []
    for document, right in zip(documents, answers, strict=True):
        for aspect, objects in zip(_instances(document, sets), right, strict=True):
            rows += [[numbers.setdefault(feature, len(numbers)) for feature in features] for features in aspect]
            labels += [j in objects for j in range(len(aspect))]
    columns = np.concatenate(rows)
    matrix = sparse.csr_array((np.ones(len(columns)), columns, bounds_of(map(len, rows))))
    weights, bias = fit_logistic(matrix, np.array(labels), np.ones(len(labels)), penalty=3.0, iterations=100)
    weights[0] += bias
    return MaxEnt({name: round(float(weights[number]), 4) for name, number in numbers.items()}, sets)
