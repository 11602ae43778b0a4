from itertools import islice

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize

from aspectlex.base.settings import ObjectiveSettings, Settings, load_settings
from aspectlex.lexicon import solver
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.objective import pull_towards, tie, total, weighted
from aspectlex.lexicon.solver import Quadratic, solve, updates
from aspectlex.text.wordlists import general_words
from conftest import SAMPLE, read_lines
from helpers import parsed
from lexicon.test_evidence import evidence_of


def random_problem(seed, pairs=40):
    random = np.random.default_rng(seed)

    def matrix(rows, density):
        return sparse.random_array((rows, pairs), density=density, rng=random, format="csr")

    plain, negated, labels = matrix(60, 0.08), matrix(60, 0.02), np.eye(2)[random.integers(2, size=60)]
    reviews = Quadratic(
        (plain.T @ plain + negated.T @ negated).tocsr(),
        (plain.T @ negated + negated.T @ plain).tocsr(),
        plain.T @ labels + negated.T @ labels[:, ::-1],
    )
    listed = random.choice([-1, 0, 0, 1], pairs)
    links = tie(sparse.triu(matrix(pairs, 0.02), 1).tocsr(), sparse.triu(matrix(pairs, 0.01), 1).tocsr())
    return reviews + pull_towards(listed, abs(listed)) + links + pull_towards(np.zeros(pairs), np.full(pairs, 0.01))


def sample_problem(settings):
    texts = [row["text"] for row in read_lines(SAMPLE) if row["category"] == "phones" and row["text"].isascii()]
    nodes, evidence = evidence_of(parsed(texts))
    return Problem.build(nodes, evidence, general_words("en"), np.zeros(len(nodes)), settings.objective)


def general_solver(problem):
    def value_and_gradient(flat):
        return problem.value(flat.reshape(-1, 2)), 2 * problem.half_gradient(flat.reshape(-1, 2)).ravel()

    size, options = problem.target.size, {"ftol": 0, "gtol": 1e-10, "maxiter": 50_000}
    return minimize(
        value_and_gradient, np.full(size, 0.5), jac=True, bounds=[(0, None)] * size, options=options
    ).x.reshape(-1, 2)


def assert_optimal(problem):
    solution, best = solve(problem), general_solver(problem)
    assert solution.converged
    assert problem.value(solution.x) == pytest.approx(problem.value(best), abs=1e-4)
    scores = best[:, 0] - best[:, 1]
    assert np.abs(solution.scores - scores).max() < 1e-3
    assert (np.sign(solution.scores) == np.sign(scores))[abs(scores) > 0.01].all()


@pytest.mark.parametrize("seed", range(25))
def test_random_problems_end_at_the_general_solvers_optimum(seed):
    assert_optimal(random_problem(seed))


@pytest.mark.parametrize("config", [None, "conf/paper.toml"])
def test_a_problem_from_reviews_ends_at_the_general_solvers_optimum(config):
    settings = load_settings(config)
    assert_optimal(total(weighted(sample_problem(settings).terms, settings.objective)))


@pytest.mark.parametrize("seed", range(10))
def test_the_update_alone_never_raises_the_objective_and_nears_the_optimum(seed):
    problem = random_problem(seed)
    start = np.random.default_rng(seed).uniform(0.01, 3, problem.target.shape)
    values = [problem.value(x) for x, _ in islice(updates(problem, start), 1500)]
    assert (np.diff(values) <= 1e-12).all()
    assert values[-1] == pytest.approx(problem.value(general_solver(problem)), abs=0.01)


def test_the_papers_settings_leave_all_the_work_to_the_update(monkeypatch):
    settings = load_settings("conf/paper.toml")
    problem = sample_problem(settings)
    best = general_solver(total(weighted(problem.terms, settings.objective)))
    scores = best[:, 0] - best[:, 1]
    monkeypatch.delattr(solver, "cg")
    _, solution = problem.entries(settings)
    assert solution.converged
    assert solution.iterations > 5
    assert (np.sign(solution.scores) == np.sign(scores))[abs(scores) > 0.1].all()


def test_both_starts_reach_one_optimum():
    problem = total(weighted(sample_problem(Settings()).terms, Settings().objective))
    solved, plain = solve(problem), solve(problem, "plain", max_iterations=20_000)
    assert plain.converged
    assert plain.iterations > 20 * solved.iterations
    assert plain.scores == pytest.approx(solved.scores, abs=1e-3)


def test_an_iteration_limit_is_not_called_convergence():
    solution = solve(random_problem(0), tolerance=1e-30, max_iterations=3)
    assert (solution.converged, solution.iterations) == (False, 3)


def test_the_sources_of_evidence_add_up_to_the_score():
    entries, solution = sample_problem(Settings()).entries(Settings())
    sums = np.array([sum(shares.values()) for shares in entries["evidence"].to_pylist()])
    free = (solution.x.min(axis=1) > 1e-3) & (abs(entries["score"].to_numpy()) < 1)
    assert free.sum() > 5
    assert sums[free] == pytest.approx(entries["score"].to_numpy()[free], abs=0.01)


def test_centring_undoes_the_pull_of_a_strong_nearness_term():
    strong = Settings(objective=ObjectiveSettings(links="paper", nearness=30.0, clauses=0.0, word_list=1.0))
    entries, _ = sample_problem(strong).entries(strong)
    signs = {(e["feature"], e["opinion"]): e["sign"] for e in entries.to_pylist()}
    assert (signs["price", "high"], signs["resolution", "high"]) == (-1, 1)
