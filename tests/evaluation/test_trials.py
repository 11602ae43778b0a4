from dataclasses import replace

import numpy as np
import pytest

from aspectlex.base.settings import ObjectiveSettings, Settings
from aspectlex.evaluation.trials import Trials
from aspectlex.lexicon.objective import pull_towards
from lexicon.test_solver import sample_problem


@pytest.fixture(scope="module")
def trials():
    """Every pair is positive. The reviews say so with a weight of 1, and the word list denies it with a weight of ⅓."""
    settings = Settings(objective=ObjectiveSettings(word_list=1.0, neutral_band=0.01))
    problem = sample_problem(settings)
    ones = np.ones(len(problem.nodes))
    terms = dict.fromkeys(problem.terms, pull_towards(0 * ones, 0 * ones)) | {
        "reviews": pull_towards(ones, ones),
        "word_list": pull_towards(-ones, ones / 3),
        "ridge": pull_towards(0 * ones, ones),
    }
    problem = replace(problem, terms=terms, listed=0 * ones, has_evidence=ones > 0)
    truth = {("price", "high"): 1, ("resolution", "high"): 1}
    return Trials(problem, settings, truth, truth)


def test_a_knock_out_shows_the_term_that_carries_the_answer(trials):
    recall = {row["without"].strip(): row["recall"] for row in trials.knock_outs().rows}
    assert recall.pop("reviews λ1") == 0
    assert set(recall.values()) == {1}


def test_the_sweep_turns_where_the_two_terms_balance(trials):
    rows = trials.sweep().rows
    assert [row["factor"] for row in rows if row["λ1"] == 1] == [0.5, 1, 2, 4, 8]
    assert [row["factor"] for row in rows if row["λ2"] == 1] == [0.125, 0.25, 0.5, 1, 2]
    assert {row[name] for row in rows for name in ("λ3", "λ4")} == {1}
