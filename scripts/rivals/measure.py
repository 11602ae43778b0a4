"""Run held-out doubts through the aligner, with and without its constraints."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.constraints import RULES, Mode
from aspectlex.alignment.doubts import with_rival_subjects
from aspectlex.alignment.reviews import align_reviews
from aspectlex.alignment.signposts import Opinions, Signposts
from aspectlex.base.arrays import Array
from aspectlex.base.settings import AlignmentSettings
from aspectlex.evaluation.tables import precision_recall, share
from aspectlex.text.languages import language_named
from rivals.material import Material

PROGRAMS: dict[str, dict[str, Mode]] = {
    "classifier alone": {name: "off" for name in RULES if name != "own_item"},
    "without passage": {"passage": "off"},
    "whole program": {},
}


@dataclass
class _Known:
    """Stands in for the model."""

    vocabulary: Array
    doubts: Array

    def __call__(self, posts: Signposts, opinions: Opinions) -> Array:
        return with_rival_subjects(self.doubts, posts, opinions)


def moved(material: Material, name: str, view: str, doubts: Array, constraints: dict[str, Mode]) -> Array:
    """Whether each opinion leaves its item."""
    aligner, language = Aligner.load(AlignmentSettings(constraints=constraints)), language_named(material.language)
    found = np.zeros(len(doubts), bool)
    for batch, catalogue, rows in material.parts(name, view):
        model = _Known(material.vocabulary, doubts[rows])
        for mention, named, _ in align_reviews(batch, language, catalogue, aligner, model):
            found[rows[mention]] = named != catalogue.item(batch.item_ids[batch.opinions.review[mention]])
    return found


def ablation(material: Material, name: str, view: str, doubts: Array) -> Iterator[dict[str, Any]]:
    labelled = material.sets[name]
    is_other, reviews = labelled.is_other & labelled.counts, labelled.batch.opinions.review
    in_plain_review = labelled.counts & ~np.isin(reviews, reviews[is_other])
    for program, constraints in PROGRAMS.items():
        said = moved(material, name, view, doubts, constraints) & labelled.counts
        hits = int((said & is_other).sum())
        yield (
            {"set": name, "view": view, "program": program}
            | {"right": hits, "moved": int(said.sum()), "labelled": int(is_other.sum())}
            | precision_recall(share(hits, said.sum()), share(hits, is_other.sum()))
            | {"% kept where none is labelled": float(100 * (~said[in_plain_review]).mean())}
        )
