"""From a lexicon's evidence to its entries: solve, centre, and decide what is neutral or only describes."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit

from aspectlex.base.arrays import Array
from aspectlex.base.schemas import ENTRIES, EVIDENCE_PARTS
from aspectlex.base.settings import ObjectiveSettings, Settings
from aspectlex.lexicon.descriptions import describes
from aspectlex.lexicon.evidence import Evidence
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.objective import mean_leans, pull_towards, terms, total, votes_of, weighted
from aspectlex.lexicon.overrides import NO_RULES, Rules
from aspectlex.lexicon.solver import Quadratic, Solution, solve
from aspectlex.text.wordlists import listed_sign, neutral_words

_LEAST_ANCHORS = 5
_FIXED_WEIGHT = 100


def listed_signs(nodes: Nodes, words: dict[str, int]) -> Array:
    """X₀, as signs."""
    keys = zip(nodes.table["feature"].to_pylist(), nodes.table["opinion"].to_pylist(), strict=True)
    return np.array([listed_sign(words, feature, opinion) for feature, opinion in keys], float)


def centring(scores: Array, listed: Array) -> tuple[float, float]:
    """The score that counts as zero, and the distance from it that counts as one.

    Most reviews are positive, so the optimum leans that way, while its order is right. Zero is therefore put
    midway between the pairs whose opinion the word list calls positive and those that it calls negative.
    """
    if min(np.sum(listed > 0), np.sum(listed < 0)) < _LEAST_ANCHORS:
        return 0.0, 1.0
    high, low = np.median(scores[listed > 0]), np.median(scores[listed < 0])
    return (float(high + low) / 2, float(high - low) / 2) if high > low else (0.0, 1.0)


def confidence(scores: Array, counts: Array, listed: Array) -> Array:
    """The chance that a polarity is right. docs/figures.md compares it with measured accuracy."""
    chance = expit(1 + 2.4 * abs(scores) + 0.15 * np.log(counts) + 1.3 * (listed * scores > 0))
    return np.where(scores == 0, 0.5, chance)


def _contributions(parts: dict[str, Quadratic], problem: Quadratic, scores: Array) -> dict[str, Array]:
    """At the optimum a score is a weighted mean of what each term asks for. These are each term's share of it."""
    weight = problem.same.diagonal() - problem.swapped.diagonal()
    shares = {}
    for name, term in parts.items():
        own = (term.same.diagonal() - term.swapped.diagonal()) * scores
        shares[name] = (
            term.target[:, 0] - term.target[:, 1] - term.same @ scores + term.swapped @ scores + own
        ) / weight
    return shares


@dataclass
class Problem:
    """One lexicon's terms, ready to be solved under any weights."""

    nodes: Nodes
    listed: Array
    terms: dict[str, Quadratic]
    has_evidence: Array
    votes: dict[str, Array]
    rules: Rules

    @classmethod
    def build(
        cls,
        nodes: Nodes,
        evidence: Evidence,
        words: dict[str, int],
        elsewhere: Array,
        settings: ObjectiveSettings,
        rules: Rules = NO_RULES,
    ) -> Problem:
        votes, listed = votes_of(evidence), listed_signs(nodes, words)
        # The network's phrases need not mean what their listed word does: "needs improvement", "can't go wrong".
        is_phrase = pc.match_substring(nodes.table["opinion"], " ").to_numpy()
        listed[is_phrase & (votes["heard"] > 0)] = 0
        has_evidence = (abs(evidence["votes"]).sum(axis=1) > 0) | (listed != 0) | (elsewhere != 0)
        unweighted = terms(evidence, nodes, listed, elsewhere, settings)
        return cls(nodes, listed, unweighted, has_evidence, votes, rules)

    def entries(self, settings: Settings) -> tuple[pa.Table, Solution]:
        """A row per node, in `ENTRIES`."""
        parts = weighted(self.terms, settings.objective)
        if self.rules.fixed:
            # Far firmer than all else that bears on the pair, so that its neighbours meet the fixed value.
            signs = self.rules.fixed_signs(self.nodes)
            others = sum(term.same.diagonal() for term in parts.values())
            parts["overrides"] = pull_towards(np.nan_to_num(signs), _FIXED_WEIGHT * others * ~np.isnan(signs))
        problem = total(parts)
        solution = solve(problem, **settings.solver.model_dump())
        zero, unit = centring(solution.scores, self.listed)
        informed = self.has_evidence & (solution.scores != 0)
        scores = np.where(informed, (solution.scores - zero) / unit, 0).clip(-1, 1).round(4)
        lukewarm = pc.is_in(self.nodes.table["opinion"], pa.array(sorted(neutral_words(self.nodes.language))))
        scores[lukewarm.to_numpy() & (self.listed == 0)] = 0
        signs = np.sign(scores) * (abs(scores) >= settings.objective.neutral_band)
        shares = _contributions(parts, problem, solution.scores)
        sources = [*(shares.get(name, 0 * scores) for name in EVIDENCE_PARTS[:-1]), np.full(len(scores), -zero)]
        counts = self.nodes.column("count")
        # The network has already told what judges from what describes.
        may_describe = (self.votes["heard"] == 0) & settings.pairs.drop_descriptive
        columns = {
            "feature": self.nodes.table["feature"],
            "opinion": self.nodes.table["opinion"],
            "sign": signs.astype(np.int8),
            "score": scores,
            "confidence": confidence(scores * abs(signs), counts, self.listed).round(3),
            "count": counts,
            "lean": mean_leans(self.votes).round(4),
            "describes": describes(self.nodes, scores, self.listed, self.rules.added) & may_describe,
            "evidence": pa.StructArray.from_arrays(
                [(informed * s / unit).round(3) for s in sources], list(EVIDENCE_PARTS)
            ),
        }
        return pa.table(columns, schema=ENTRIES), solution
