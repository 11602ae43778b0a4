"""One lexicon, solved again under other weights: the polarity paper's table 5 and its λ sweep."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.base.schemas import SOURCES
from aspectlex.base.settings import Settings
from aspectlex.evaluation.labels import Signs, measures
from aspectlex.evaluation.tables import Table
from aspectlex.lexicon.entries import Problem

LAMBDAS = {"reviews": "λ1", "word_list": "λ2", "conjunctions": "λ3", "nearness": "λ4"}
SWEEP = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


def changed(settings: Settings, section: str, **values: Any) -> Settings:
    return settings.model_copy(update={section: getattr(settings, section).model_copy(update=values)})


@dataclass
class Trials:
    problem: Problem
    settings: Settings
    pool: Signs
    gold: Signs

    def measures(self, scores: Array) -> dict[str, float | None]:
        """Of a score for each of the problem's nodes."""
        table = self.problem.nodes.table
        pairs = zip(table["feature"].to_pylist(), table["opinion"].to_pylist(), strict=True)
        return measures(dict(zip(pairs, np.sign(scores).tolist(), strict=True)), self.pool, self.gold)

    def solved(self, **weights: float) -> dict[str, float | None]:
        entries, _ = self.problem.entries(changed(self.settings, "objective", **weights))
        return self.measures(entries["sign"].to_numpy())

    def knock_outs(self) -> Table:
        terms = [term for term in SOURCES if getattr(self.settings.objective, term) and term != "other_domains"]
        rows = [{"without": f"{term} {LAMBDAS.get(term, '')}", **self.solved(**{term: 0.0})} for term in terms]
        return Table("Knocking out one term (table 5)", [{"without": "nothing", **self.solved()}, *rows])

    def sweep(self) -> Table:
        def f_measure(term: str, factor: float) -> float | None:
            return self.solved(**{term: factor * getattr(self.settings.objective, term)})["F-measure"]

        rows = [
            {"factor": factor} | {name: f_measure(term, factor) for term, name in LAMBDAS.items()} for factor in SWEEP
        ]
        return Table("F-measure as each λ is multiplied", rows)
