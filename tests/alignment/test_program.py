import random
from itertools import product

import pytest

from aspectlex.alignment import program as ilp
from aspectlex.alignment.program import Program, highs, presolve, solve, solve_with_pulp


def random_program(seed):
    chooser = random.Random(seed)
    aspects, objects = range(chooser.randint(2, 5)), range(chooser.randint(2, 3))

    def penalty():
        return chooser.choice([0.1, 0.5, 100.0])

    return Program(
        [[chooser.random() for _ in objects] for _ in aspects],
        [
            (chooser.choice(aspects), frozenset(chooser.sample(objects, chooser.randint(0, 2))), penalty())
            for _ in range(chooser.randint(0, 4))
        ],
        [
            (tuple(chooser.sample(aspects, chooser.randint(2, len(aspects)))), penalty())
            for _ in range(chooser.randint(0, 3))
        ],
    )


def brute_force(program):
    every = product(range(len(program.scores[0])), repeat=len(program.scores))
    return max(program.value(list(choices)) for choices in every)


@pytest.mark.parametrize("seed", range(100))
def test_presolve_pulp_and_brute_force_reach_the_same_optimum(seed):
    program = random_program(seed)
    best = brute_force(program)
    assert program.value(solve(program)) == pytest.approx(best)
    assert program.value(solve_with_pulp(program, highs(5))) == pytest.approx(best)


def test_the_random_programs_reach_both_presolve_and_pulp():
    assert {presolve(random_program(seed)) is None for seed in range(100)} == {True, False}


def test_overlapping_runs_are_solved_exactly_with_no_solver():
    changed = 0
    for seed in range(300):
        chooser = random.Random(seed)
        scores = [[chooser.random() for _ in range(3)] for _ in range(chooser.randint(2, 6))]
        ends = [sorted(chooser.sample(range(len(scores)), 2)) for _ in range(chooser.randint(1, 6))]
        runs = [(tuple(range(first, last + 1)), chooser.choice([0.1, 0.3, 100.0])) for first, last in ends]
        program = Program(scores, [(0, frozenset([chooser.randrange(3)]), 0.5)], runs)
        choices = presolve(program)
        assert program.value(choices) == pytest.approx(brute_force(program))
        changed += choices != presolve(Program(scores, program.allowed))
    assert changed > 150


def test_conflicting_hard_requirements_still_give_an_answer():
    program = Program([[0.2, 0.8]], [(0, frozenset([0]), 100.0), (0, frozenset([1]), 100.0)])
    assert solve(program) == solve(program, use_presolve=False) == [1]


def test_a_time_out_keeps_every_aspect(monkeypatch):
    monkeypatch.setattr(ilp, "solve_with_pulp", lambda program, solver: None)
    assert solve(Program([[1, 0], [0, 1], [1, 0]], [], [((0, 2), 9.0), ((1, 2), 9.0)])) == [0, 1, 0]
