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


@pytest.mark.parametrize("seed", range(150))
def test_presolve_pulp_and_brute_force_reach_the_same_optimum(seed):
    program = random_program(seed)
    best = max(
        program.value(list(choices)) for choices in product(range(len(program.scores[0])), repeat=len(program.scores))
    )
    assert program.value(solve(program)) == pytest.approx(best)
    assert program.value(solve_with_pulp(program, highs(5))) == pytest.approx(best)


def test_the_random_programs_reach_both_presolve_and_pulp():
    assert {bool(presolve(random_program(seed))[2]) for seed in range(150)} == {True, False}


def test_conflicting_hard_requirements_still_give_an_answer():
    program = Program([[0.2, 0.8]], [(0, frozenset([0]), 100.0), (0, frozenset([1]), 100.0)])
    assert solve(program) == solve(program, use_presolve=False) == [1]


def test_a_time_out_keeps_every_aspect(monkeypatch):
    monkeypatch.setattr(ilp, "solve_with_pulp", lambda program, solver: None)
    assert solve(Program([[1, 0], [0, 1], [1, 0]], [], [((0, 1), 9.0), ((1, 2), 9.0)])) == [0, 1, 0]
