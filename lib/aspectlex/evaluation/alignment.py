"""The alignment paper's tables 2, 3 and 4, by cross-validation over labelled documents."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.stats import chi2_contingency

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.baselines import cascade, nearest_preceding
from aspectlex.alignment.constraints import ONE_OBJECT, RULES, Mode
from aspectlex.alignment.document import Document
from aspectlex.alignment.given_spans import Answers
from aspectlex.alignment.maxent import FEATURE_SETS, MaxEnt, train_maxent
from aspectlex.alignment.network import ChoiceNetwork, train_network
from aspectlex.base.arrays import Array
from aspectlex.base.errors import UserError
from aspectlex.base.settings import AlignmentSettings
from aspectlex.evaluation.tables import Table, precision_recall, share

PAPER_CONSTRAINTS = ("c2", "c3", "c4", "c5", "c6")
Classifier = ChoiceNetwork | MaxEnt


def only(*names: str) -> AlignmentSettings:
    """Constraint 1 and the named ones, all hard."""
    modes: dict[str, Mode] = {name: "hard" if name in names else "off" for name in RULES}
    return AlignmentSettings(constraints=modes)


def chi_squared(first: Array, second: Array) -> float:
    """The p-value of a difference between two methods' counts of right and wrong."""
    counts = np.array([[hits.sum(), (~hits).sum()] for hits in (first, second)])
    return float(chi2_contingency(counts, correction=False).pvalue) if counts.sum(axis=0).all() else 1.0


class CrossValidation:
    def __init__(self, documents: Sequence[Document], answers: Sequence[Answers], folds: int) -> None:
        if not 2 <= folds <= len(documents):
            raise UserError(f"cannot make {folds} folds of {len(documents)} documents")
        self._documents, self._answers, self._folds = documents, answers, folds
        self._held_out = [documents[fold::folds] for fold in range(folds)]
        self._truth = [objects for fold in range(folds) for document in answers[fold::folds] for objects in document]

    def _trained(self, train: Callable[[list[Document], list[Answers]], Classifier]) -> list[Classifier]:
        rests = ([i for i in range(len(self._documents)) if i % self._folds != fold] for fold in range(self._folds))
        return [train([self._documents[i] for i in rest], [self._answers[i] for i in rest]) for rest in rests]

    def _hits(self, choices: Sequence[Sequence[int | None]]) -> Array:
        flat = (choice for document in choices for choice in document)
        return np.array([choice in right for choice, right in zip(flat, self._truth, strict=True)])

    def _by_rule(self, rule: Callable[[Document], list[int | None]]) -> Array:
        return self._hits([rule(document) for fold in self._held_out for document in fold])

    def _by_aligner(self, classifiers: list[Classifier], settings: AlignmentSettings) -> Array:
        folds = zip(classifiers, self._held_out, strict=True)
        return self._hits([choices for classifier, fold in folds for choices in Aligner(classifier, settings)(fold)])

    def _pair_measures(self, classifiers: list[Classifier]) -> dict[str, float | None]:
        folds = zip(classifiers, self._held_out, strict=True)
        rows = [row for classifier, fold in folds for document in classifier.probabilities(fold) for row in document]
        said = np.array([chance > 0.5 for row in rows for chance in row])
        true = np.array([j in right for row, right in zip(rows, self._truth, strict=True) for j in range(len(row))])
        return {
            f"{side} {name[0].upper()}": value
            for side, s, t in (("positive", said, true), ("negative", ~said, ~true))
            for name, value in precision_recall(share((s & t).sum(), s.sum()), share((s & t).sum(), t.sum())).items()
        }

    def tables(self, settings: AlignmentSettings) -> list[Table]:
        maxent, network = self._trained(train_maxent), self._trained(train_network)
        rules, alone = self._by_rule(cascade), self._by_aligner(maxent, only())
        methods = {
            "nearest preceding object": self._by_rule(nearest_preceding),
            "cascading rules (baseline 1)": rules,
            "maximum entropy (baseline 2)": alone,
            "maximum entropy with ILP": self._by_aligner(maxent, only(*PAPER_CONSTRAINTS)),
            "network alone": self._by_aligner(network, only()),
            "network with ILP, as set": self._by_aligner(network, settings),
        }
        comparison = [
            {"method": method, "accuracy": float(hits.mean())}
            | {f"χ² p against baseline {number}": chi_squared(hits, base) for number, base in ((1, rules), (2, alone))}
            for method, hits in methods.items()
        ]
        ablations = {
            f"no {name}": self._trained(partial(train_maxent, sets=set(FEATURE_SETS) - {name})) for name in FEATURE_SETS
        }
        features = [
            {"features": name, **self._pair_measures(trained)}
            for name, trained in (ablations | {"all": maxent}).items()
        ]
        choices = (
            {ONE_OBJECT: only()} | {name: only(name) for name in PAPER_CONSTRAINTS} | {"c1-6": only(*PAPER_CONSTRAINTS)}
        )
        constraints = [
            {"constraints": name}
            | {
                kind: float(self._by_aligner(trained, chosen).mean())
                for kind, trained in (("maximum entropy", maxent), ("network", network))
            }
            for name, chosen in choices.items()
        ]
        return [
            Table(f"Methods (table 2): {len(self._truth):,} aspects, {self._folds} folds", comparison),
            Table("Feature sets (table 3)", features),
            Table("Accuracy by constraint (table 4)", constraints),
        ]
