"""The integer program that gives each of a document's aspects its object.

    maximise     Σ pᵢⱼ zᵢⱼ − Σ penaltyᵣ vᵣ
    subject to   Σⱼ zᵢⱼ = 1                         for each aspect i (constraint 1)
                 Σ over allowed j of zᵢⱼ + vᵣ ≥ 1    for each requirement r that aspect i takes an allowed object
                 zᵢⱼ − zₖⱼ ≤ vᵣ                      for each requirement r that aspects i and k agree, and each j
                 z and v binary

A hard requirement has a penalty above all that the rest can gain, so it holds whenever it can, and
requirements that conflict still leave a best answer.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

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


def presolve(program: Program) -> tuple[list[int], Program, list[int]]:
    """A choice for every aspect; the program that is still coupled; and the aspects that its rows stand for.

    A requirement on one aspect only lowers that aspect's scores. A group that shares no aspect with
    another either agrees on its best object or pays its penalty, which comparing two sums settles.
    """
    scores = [list(row) for row in program.scores]
    for aspect, objects, penalty in program.allowed:
        scores[aspect] = [score - penalty * (j not in objects) for j, score in enumerate(scores[aspect])]
    choices = list(map(_best, scores))
    uses = Counter(aspect for aspects, _ in program.together for aspect in aspects)
    coupled = []
    for aspects, penalty in program.together:
        if any(uses[aspect] > 1 for aspect in aspects):
            coupled.append((aspects, penalty))
            continue
        sums = [sum(column) for column in zip(*(scores[aspect] for aspect in aspects), strict=True)]
        if max(sums) >= sum(scores[aspect][choices[aspect]] for aspect in aspects) - penalty:
            for aspect in aspects:
                choices[aspect] = _best(sums)
    if all(len({choices[aspect] for aspect in aspects}) == 1 for aspects, _ in coupled):
        coupled = []
    rows = sorted({aspect for aspects, _ in coupled for aspect in aspects})
    number = {aspect: row for row, aspect in enumerate(rows)}
    groups = [(tuple(number[aspect] for aspect in aspects), penalty) for aspects, penalty in coupled]
    return choices, Program([scores[aspect] for aspect in rows], [], groups), rows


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
    """If the solver runs out of time, its aspects keep presolve's choices, which ignore only the coupling."""
    choices, rest, rows = presolve(program)
    if not use_presolve:
        rest, rows = program, list(range(len(choices)))
    for aspect, choice in zip(rows, (rows and solve_with_pulp(rest, highs(time_limit))) or [], strict=False):
        choices[aspect] = choice
    return choices
