"""Refuse to write where something would be lost."""

from aspectlex.base.errors import UserError
from aspectlex.base.locations import absolute
from aspectlex.store.runs import Run


def check_target(to: str, run: Run | None, inputs: list[str]) -> None:
    from aspectlex.reading.inputs import input_files

    target = absolute(to)
    if any(entry.location == target for entry in input_files(inputs)):
        raise UserError(f"{to} is an input, and would be overwritten")
    if run and target.startswith(f"{run.location}/"):
        raise UserError(f"{to} is inside a run, which never changes")
