"""The integer program that gives each of a document's aspects its object.

    maximise     Σ pᵢⱼ zᵢⱼ − Σ penaltyᵣ vᵣ
    subject to   Σⱼ zᵢⱼ = 1                         for each aspect i (constraint 1)
                 Σ over allowed j of zᵢⱼ + vᵣ ≥ 1    for each requirement r that aspect i takes an allowed object
                 zᵢⱼ − zₖⱼ ≤ vᵣ                      for each requirement r that aspects i and k agree, and each j
                 z and v binary

A hard requirement has a penalty above all that the rest can gain, so it holds whenever it can, and
requirements that conflict still leave a best answer.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Scores = list[list[float]]
Group = tuple[tuple[int, ...], float]


@dataclass
class Program:
    scores: Scores
    """pᵢⱼ, for each aspect and object."""
    allowed: list[tuple[int, frozenset[int], float]] = field(default_factory=list)
    """An aspect, the objects that it should take, and the penalty if it does not."""
    together: list[Group] = field(default_factory=list)
    """Aspects that should agree, and the penalty if they do not."""

    def value(self, choices: list[int]) -> float:
        gained = sum(row[choice] for row, choice in zip(self.scores, choices, strict=True))
        gained -= sum(penalty for aspect, objects, penalty in self.allowed if choices[aspect] not in objects)
        return gained - sum(penalty for aspects, penalty in self.together if len({choices[a] for a in aspects}) > 1)


def _best(row: list[float]) -> int:
    return row.index(max(row))


def _net_scores(program: Program) -> Scores:
    """A requirement on one aspect only lowers that aspect's scores."""
    scores = list(program.scores)
    for aspect, objects, penalty in program.allowed:
        scores[aspect] = [score if j in objects else score - penalty for j, score in enumerate(scores[aspect])]
    return scores


def _is_run(aspects: tuple[int, ...]) -> bool:
    return max(aspects) - min(aspects) < len(set(aspects))


class _State(NamedTuple):
    """All that later aspects need to know of the choices so far."""

    object: int
    unbroken: tuple[Group, ...]
    """The groups that reach the next aspect, and whose aspects so far agree."""


def _best_in_order(scores: Scores, runs: list[Group]) -> list[int]:
    """Dynamic programming over the aspects in text order. A run's penalty falls due at its first change of object."""
    opening: dict[int, list[Group]] = defaultdict(list)
    for aspects, penalty in runs:
        opening[min(aspects)].append((aspects, penalty))
    values = {_State(0, ()): 0.0}
    came_from: list[dict[_State, _State]] = []
    for aspect, row in enumerate(scores):
        reached: dict[_State, float] = {}
        came_from.append({})
        opened = tuple(group for group in opening[aspect] if aspect + 1 in group[0])
        for state, value in values.items():
            cost_of_change = sum(penalty for _, penalty in state.unbroken)
            carried = tuple(group for group in state.unbroken if aspect + 1 in group[0]) + opened
            for choice, score in enumerate(row):
                stays = choice == state.object
                following = _State(choice, carried if stays else opened)
                gained = value + score if stays else value + score - cost_of_change
                if gained > reached.get(following, -math.inf):
                    reached[following], came_from[-1][following] = gained, state
        values = reached

    state, choices = max(values, key=values.__getitem__), []
    for step in reversed(came_from):
        choices.append(state.object)
        state = step[state]
    return choices[::-1]


def presolve(program: Program) -> list[int] | None:
    """The optimum, if it needs no general solver: each aspect's best object breaks no group, or all groups are runs."""
    scores = _net_scores(program)
    choices = list(map(_best, scores))
    if all(len({choices[aspect] for aspect in aspects}) == 1 for aspects, _ in program.together):
        return choices
    if all(_is_run(aspects) for aspects, _ in program.together):
        return _best_in_order(scores, program.together)
    return None


def highs(time_limit: float) -> Any:
    import pulp

    # The feasibility jump costs more than the whole solve of a program this small.
    return pulp.HiGHS(msg=False, timeLimit=time_limit, gapRel=0, threads=1, mip_heuristic_run_feasibility_jump=False)


def solve_with_pulp(program: Program, solver: Any) -> list[int] | None:
    """The optimum, or None if the solver did not prove one."""
    import pulp

    problem = pulp.LpProblem("alignment", pulp.LpMaximize)
    z = [
        [problem.add_variable(f"z{i}_{j}", cat="Binary") for j in range(len(row))]
        for i, row in enumerate(program.scores)
    ]
    objective = [(z[i][j], score) for i, row in enumerate(program.scores) for j, score in enumerate(row)]

    def violation(penalty: float) -> Any:
        objective.append((problem.add_variable(f"v{len(objective)}", cat="Binary"), -penalty))
        return objective[-1][0]

    for row in z:
        problem += pulp.lpSum(row) == 1
    for aspect, objects, penalty in program.allowed:
        problem += pulp.lpSum(z[aspect][j] for j in sorted(objects)) + violation(penalty) >= 1
    for (first, *others), penalty in program.together:
        violated = violation(penalty)
        for other in others:
            for mine, theirs in zip(z[first], z[other], strict=True):
                problem += mine - theirs <= violated
    problem.setObjective(pulp.lpSum(weight * variable for variable, weight in objective))
    try:
        status = problem.solve(solver).status
    except pulp.PulpSolverError:
        return None
    if status != pulp.LpSolveStatus.Optimal:
        return None
    return [_best([variable.value() or 0.0 for variable in row]) for row in z]


def solve(program: Program, use_presolve: bool = True, time_limit: float = 5.0) -> list[int]:
    """If the solver runs out of time, presolve's answer stands, or failing that, each aspect's own best object."""
    presolved = presolve(program)
    if use_presolve and presolved is not None:
        return presolved
    proven = solve_with_pulp(program, highs(time_limit))
    return proven or presolved or list(map(_best, _net_scores(program)))
