"""The summed matrices against the paper's equations, written out densely."""

import numpy as np
import pyarrow.compute as pc
import pytest
from scipy import sparse

from aspectlex.base.settings import ObjectiveSettings, Settings
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.evidence import WINDOW, gather, thinned
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.objective import terms
from aspectlex.lexicon.review_model import train_review_model
from aspectlex.lexicon.tally import tally
from helpers import RULES, parsed

TEXTS = [
    "The screen is great and the price is low.",
    "The screen is not great. The price is high, but the case is sturdy.",
    "The case is sturdy. We went home. The price is low.",
]


def nodes_of(parses):
    table = tally(parses, []).filter(pc.field("opinion").is_valid())
    return Nodes("en", table.append_column("feature_count", table["count"]))


def evidence_of(parses):
    nodes = nodes_of(parses)
    scores, clauses = train_review_model(parses, "en", np.full(len(parses), np.nan), False).scores(parses)
    return nodes, gather(parses, nodes, scores >= 0, np.ones(len(parses)), clauses)


@pytest.fixture(scope="module")
def paper_terms():
    parses = parsed(TEXTS)
    nodes = nodes_of(parses)
    evidence = gather(parses, nodes, np.array([True, False, True]), np.ones(3), np.zeros(len(parses.marks)))
    x = np.random.default_rng(0).random((len(nodes), 2))
    rows = {f"{e['feature']} {e['opinion']}": x[i] for i, e in enumerate(nodes.table.to_pylist())}
    built = terms(evidence, nodes, np.zeros(len(nodes)), np.zeros(len(nodes)), ObjectiveSettings(links="paper"))
    return {name: term.value(x) for name, term in built.items()}, rows


def distance(first, second):
    return np.sum((first - second) ** 2)


def test_the_review_term_sends_a_negated_mention_through_the_column_swap(paper_terms):
    values, x = paper_terms
    expected = (
        distance((x["screen great"] + x["price low"]) / 2, [1, 0])
        + distance((x["screen great"][::-1] + x["price high"] + x["case sturdy"]) / 3, [0, 1])
        + distance((x["case sturdy"] + x["price low"]) / 2, [1, 0])
    )
    assert values["reviews"] + 3 == pytest.approx(expected, abs=2e-3)


def test_and_ties_pairs_and_but_opposes_them(paper_terms):
    values, x = paper_terms
    expected = distance(x["screen great"], x["price low"]) + distance(x["price high"], x["case sturdy"][::-1])
    assert values["conjunctions"] == pytest.approx(expected)


def test_nearness_follows_equation_10_and_skips_pairs_with_a_conjunction(paper_terms):
    values, x = paper_terms
    # Six of the third review's eleven words stand between "case" and "price".
    assert values["nearness"] == pytest.approx((1 - 6 / 11) * distance(x["case sturdy"], x["price low"]), abs=1e-3)


def test_a_pair_with_no_evidence_is_neutral():
    nodes, evidence = evidence_of(parsed(["If the dial is very florpy, call us.", "The screen is great."], RULES))
    entries, _ = Problem.build(nodes, evidence, {"great": 1}, np.zeros(len(nodes)), ObjectiveSettings()).entries(
        Settings()
    )
    assert {e["opinion"]: e["sign"] for e in entries.to_pylist() if e["feature"]} == {"florpy": 0, "great": 1}


def test_the_products_of_a_long_review_grow_linearly():
    _, evidence = evidence_of(parsed(["The screen is great. The price is low. " * 1000]))
    assert 0 < evidence["meetings"].sum() <= 2000 * WINDOW / 2


@pytest.mark.parametrize("seed", range(5))
def test_a_thinned_gram_matrix_adds_only_a_pull_between_the_pairs_that_it_drops(seed):
    a = np.random.default_rng(seed).poisson(0.7, (60, 12))
    gram = a.T @ a
    upper = thinned("gram", sparse.coo_array(np.triu(gram)), 20).toarray()
    kept = upper + np.triu(upper, 1).T
    dropped = gram * (kept == 0)
    assert 10 < np.count_nonzero(np.triu(upper, 1)) <= 20
    assert (kept - gram == np.diag(dropped.sum(axis=1)) - dropped).all()
    assert np.linalg.eigvalsh(kept).min() >= 0
