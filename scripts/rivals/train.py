"""Train each language's rival_weights.npz, and cross-validate it. Prints figures for docs/figures.md.

    cd scripts && python -m rivals.train BENCHMARK/data

The linear model learns from the `train` split, passages.csv and the model-written sentences. Both languages are fitted
at once: a feature that reads no word has a weight that they share, besides one for each.

The extractor has trained on `train` and on the written sentences, so its estimate is too good there. Its weight is
therefore fitted on the passages alone, beside margins from folds that left those passages out.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

import aspectlex.text
from aspectlex.alignment.doubts import STEP, WEIGHTS_FILE, DoubtModel, blend_inputs, in_question
from aspectlex.alignment.rival_features import BITS, UNUSED, RivalFeatures
from aspectlex.alignment.signposts import Signposts
from aspectlex.base.arrays import Array
from aspectlex.base.logistic import fit_logistic
from aspectlex.evaluation.tables import Table
from aspectlex.text.languages import LANGUAGES, language_named
from rivals.material import FOLDS, VIEWS, Material, folds_of
from rivals.measure import ablation

SOURCES = {"train": 1.0, "passages": 1.0, "written": 1.0}
"""The weight of each one's opinions."""
BUCKETS = 1 << BITS
PENALTY, ITERATIONS = 12.0, 60
SCALES = {"shared": 1.0, "worded": 0.8, "surrounding": 0.5}
"""The size of each group's features. A smaller one is held closer to zero."""
UNQUESTIONED_KEPT = 8  # one in so many of the item's opinions that show no sign of a rival
OFFSETS, OFFSET_OF_MARGIN = {"en": 0.25, "zh": -0.2}, 0.4
"""Added to the log odds, since passages were chosen for their rivals. Tuned on `dev` and on the folds of `train`."""


@dataclass
class Rows:
    """The distinct views of one set's opinions."""

    groups: dict[str, Array]
    is_other: Array
    weights: Array
    folds: Array


def rows_of(material: Material, name: str) -> Rows:
    labelled, language = material.sets[name], language_named(material.language)
    groups: dict[str, list[Array]] = {group: [] for group in SCALES}
    numbers, weights = [], []
    for view in VIEWS:
        for batch, catalogue, rows in material.parts(name, view):
            posts = Signposts(batch, language, catalogue, material.vocabulary)
            telling = labelled.is_other[rows]
            telling[in_question(posts, batch.opinions._replace(elsewhere=np.zeros(len(rows))))] = True
            chosen = np.flatnonzero(labelled.counts[rows] & (telling | (rows % UNQUESTIONED_KEPT == 0)))
            if len(chosen):
                features = RivalFeatures(posts, batch.opinions, chosen)
                for group, found in groups.items():
                    found.append(np.column_stack(list(getattr(features, group)())))
                numbers.append(rows[chosen])
                weights.append(np.where(telling[chosen], 1, UNQUESTIONED_KEPT) / len(VIEWS))
    number, stacked = np.concatenate(numbers), {group: np.concatenate(found) for group, found in groups.items()}
    identity = np.column_stack([number, *(buckets.sum(axis=1) for buckets in stacked.values())])
    _, distinct, copies = np.unique(identity, axis=0, return_index=True, return_inverse=True)
    return Rows(
        {group: buckets[distinct] for group, buckets in stacked.items()},
        labelled.is_other[number[distinct]],
        np.bincount(copies, np.concatenate(weights)),
        folds_of(labelled.batch)[number[distinct]],
    )


class Design:
    """Columns are the shared buckets, then each language's, then for each language two constants: the passages, which
    were chosen for their rivals, have their own."""

    def __init__(self, materials: Sequence[Material]) -> None:
        self._languages = [material.language for material in materials]
        self._constants = (len(materials) + 1) * BUCKETS
        self._scales = np.ones(self._constants + 2 * len(materials), np.float32)
        self._scales[self._constants :] = 5
        blocks, all_rows = [], []
        for place, material in enumerate(materials):
            for name in SOURCES:
                all_rows.append(rows := rows_of(material, name))
                own = {group: buckets + (place + 1) * BUCKETS for group, buckets in rows.groups.items()}
                for group in reversed(SCALES):
                    self._scales[own[group]] = SCALES[group]
                rows.weights *= SOURCES[name]
                constant = np.full(len(rows.weights), self._constants + 2 * place + (name == "passages"))
                blocks.append(np.column_stack([rows.groups["shared"], *own.values(), constant]))
        self._scales[UNUSED : self._constants : BUCKETS] = 0
        columns = np.concatenate(blocks)
        self._used, compact = np.unique(columns, return_inverse=True)
        bounds = np.arange(len(columns) + 1) * columns.shape[1]
        self._matrix = sparse.csr_array((self._scales[columns.ravel()], compact.ravel().astype(np.int32), bounds))
        self._is_other, self._weights, self._folds = (
            np.concatenate([getattr(rows, field) for rows in all_rows]) for field in ("is_other", "weights", "folds")
        )

    def fit(self, left_out: int | None = None) -> dict[str, tuple[Array, float]]:
        """Each language's weights in steps, and its bias on reviews that were drawn at random."""
        kept = self._folds != left_out
        found, bias = fit_logistic(self._matrix[kept], self._is_other[kept], self._weights[kept], PENALTY, ITERATIONS)
        weights = np.zeros(len(self._scales))
        weights[self._used] = found * self._scales[self._used]
        shared, *own = weights[: self._constants].reshape(-1, BUCKETS)
        constants = weights[self._constants :: 2]
        return {
            language: (np.rint((shared + own[place]) / STEP).astype(np.int16), bias + constants[place])
            for place, language in enumerate(self._languages)
        }


def held_out_inputs(material: Material, name: str, view: str, folds: list[tuple[Array, float]]) -> tuple[Array, Array]:
    """The blend's inputs for every opinion, from the fold that left it out; and whether it is in question."""
    whole, language = material.sets[name].batch, language_named(material.language)
    fold_of = folds_of(whole)
    margins, questioned = np.zeros(len(fold_of)), np.zeros(len(fold_of), bool)
    for batch, catalogue, rows in material.parts(name, view):
        posts = Signposts(batch, language, catalogue, material.vocabulary)
        chosen = in_question(posts, batch.opinions)
        if len(chosen):
            buckets, rows = RivalFeatures(posts, batch.opinions, chosen).buckets(), rows[chosen]
            by_fold = np.array([weights[buckets].sum(axis=1) * STEP + bias for weights, bias in folds])
            margins[rows], questioned[rows] = by_fold[fold_of[rows], np.arange(len(rows))], True
    return blend_inputs(margins, whole.opinions, np.arange(len(margins))), questioned


def fitted_blend(material: Material, folds: list[tuple[Array, float]]) -> Array:
    """As `DoubtModel.blend`, for margins that include their bias."""
    passages, inputs, answers = material.sets["passages"], [], []
    for view in VIEWS:
        found, questioned = held_out_inputs(material, "passages", view, folds)
        inputs.append(found[questioned & passages.counts, :-1])
        answers.append(passages.is_other[questioned & passages.counts])
    is_other = np.concatenate(answers)
    weights, bias = fit_logistic(sparse.csr_array(np.concatenate(inputs)), is_other, np.ones(len(is_other)), 1.0, 200)
    return np.array([[*weights, bias + OFFSETS[material.language]], [1, 0, OFFSET_OF_MARGIN]]).round(4)


def cross_validation(material: Material, folds: list[tuple[Array, float]], blend: Array) -> Table:
    """`train` is scored at its labelled spans by the linear model alone, and the others as the extractor finds them."""
    rows: list[dict[str, Any]] = []
    for name in ("train", "passages", "dev"):
        for view in VIEWS[1:]:
            inputs, questioned = held_out_inputs(material, name, view, folds)
            doubts = expit(inputs @ blend[int(name == "train")]) * questioned
            rows += ablation(material, name, view, doubts)
    return Table(f"Opinions about another product, in {material.language}", rows)


def save(material: Material, weights: Array, bias: float, blend: Array) -> None:
    with_bias = blend + np.outer(blend[:, 0] * bias, [0, 0, 1])
    model = DoubtModel(material.vocabulary, weights, with_bias.round(4))
    (Path(aspectlex.text.__file__).parent / material.language / WEIGHTS_FILE).write_bytes(model.to_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    materials = [Material.load(parser.parse_args().data, language) for language in LANGUAGES]
    design = Design(materials)
    final, by_fold = design.fit(), [design.fit(fold) for fold in range(FOLDS)]
    for material in materials:
        folds = [fitted[material.language] for fitted in by_fold]
        blend = fitted_blend(material, folds)
        save(material, *final[material.language], blend)
        print(cross_validation(material, folds, blend))


if __name__ == "__main__":
    main()
