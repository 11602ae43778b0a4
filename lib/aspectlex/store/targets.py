"""The one check of every file that a command writes: it must not be an input, nor part of a store."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from aspectlex.base.errors import UserError
from aspectlex.base.locations import absolute, file_system, is_local
from aspectlex.reading.inputs import input_files
from aspectlex.store.folder import Store
from aspectlex.store.layout import MANIFEST, MODEL, POINTERS, RUN_NAME, RUNS, STORE_FOLDERS


def _real(location: str) -> str:
    location = absolute(location)
    return os.path.realpath(location) if is_local(location) else location


def _exists(location: str) -> bool:
    if is_local(location):
        return os.path.exists(location)
    with contextlib.suppress(OSError):
        return bool(file_system(location).matches(location))
    return False


def _is_same_file(one: str, other: str) -> bool:
    return os.path.samefile(one, other) if is_local(one) else one == other


def _steps_up(location: str) -> Iterator[tuple[str, str]]:
    """Each folder above the location, with the name in it that leads there."""
    folder, _, name = location.rpartition("/")
    while folder and not folder.endswith((":", "/")):
        yield folder, name
        folder, _, name = folder.rpartition("/")


def _is_run(folder: str) -> bool:
    """A saved lexicon is one too."""
    return _exists(f"{folder}/{MANIFEST}") and _exists(f"{folder}/{MODEL}/entries.parquet")


def _store_of(location: str) -> str:
    above, _, name = location.rpartition("/")
    return above.rpartition("/")[0] if RUN_NAME.fullmatch(name) and above.endswith(f"/{RUNS}") else location


@dataclass
class Targets:
    inputs: Sequence[str]
    """Files, folders and globs that the command reads. Names that match nothing are passed over."""
    stores: Sequence[str] = ()
    """The output folders and runs that it uses."""

    @cached_property
    def _inputs_of_runs(self) -> list[str]:
        found: list[str] = []
        for location in self.stores:
            with contextlib.suppress(OSError, UserError):  # the command will say what is wrong with it
                store = Store(_store_of(_real(location)))
                for state in filter(None, map(store.state, store.names())):
                    found += state.sources or state.inputs
        return list(dict.fromkeys(found))

    def _is_inside_store(self, target: str) -> bool:
        named = set(map(_real, self.stores))  # a first refresh has yet to make its folder
        for folder, name in _steps_up(target):
            if name in STORE_FOLDERS and (
                folder in named or (_exists(f"{folder}/{RUNS}") and _exists(f"{folder}/{POINTERS}"))
            ):
                return True
            if _is_run(folder):
                return True
        return False

    @staticmethod
    def _is_among(target: str, inputs: Sequence[str]) -> bool:
        for name in inputs:
            if name and is_local(absolute(name)) == is_local(target):
                with contextlib.suppress(UserError):
                    if any(_is_same_file(target, entry.location) for entry in input_files([name])):
                        return True
        return False

    def check(self, to: str) -> None:
        target = _real(to)
        if self._is_inside_store(target):
            raise UserError(f"{to} is inside a run or its store, which only aspectlex changes")
        if not _exists(target) or (is_local(target) and not os.path.isfile(target)):
            return
        if self._is_among(target, self.inputs):
            raise UserError(f"{to} is an input, and would be overwritten")
        if self._is_among(target, self._inputs_of_runs):
            raise UserError(f"{to} is an input of a stored run, and would be overwritten")
