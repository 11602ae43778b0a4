"""An output folder under its lock: publishing, rolling back, and deleting what has expired."""

import io
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

import pyarrow as pa
import pyarrow.parquet as pq

from aspectlex.base.errors import Damaged, UserError
from aspectlex.base.locations import explained, file_system, read_bytes
from aspectlex.base.schemas import TABLES
from aspectlex.base.settings import StoreSettings
from aspectlex.store.layout import (
    BESIDE_TABLES,
    MANIFEST,
    OWN_FILE,
    OWN_FOLDER,
    POINTERS,
    RUN_NAME,
    RUNS,
    SCRATCH,
    STEPS,
)
from aspectlex.store.lock import Lock
from aspectlex.store.runs import Run, pointed_at, pointers
from aspectlex.store.state import RunState, read_state

_USUAL_LOCK_SECONDS = StoreSettings().lock_seconds


class Store:
    def __init__(self, out: str, lock_seconds: float = _USUAL_LOCK_SECONDS) -> None:
        self.out, self.runs, self.files = out, f"{out}/{RUNS}", file_system(out)
        self.lock = Lock(self.files, out, lock_seconds)

    @classmethod
    @contextmanager
    def locked(cls, out: str, lock_seconds: float) -> Iterator[Store]:
        with explained(f"cannot write to {out}"):
            store = cls(out, lock_seconds)
            with store.lock.held():
                yield store

    def names(self) -> list[str]:
        """Of all runs' folders, finished or not, the oldest first."""
        return [entry.name for entry in self.files.children(self.runs) if RUN_NAME.fullmatch(entry.name)]

    def published(self) -> dict[str, str]:
        """Each pointer's run, the oldest first."""
        return {pointer: pointed_at(self.out, pointer) for pointer in pointers(self.files, self.out)}

    def current_name(self) -> str | None:
        return next(reversed(self.published().values()), None)

    def state(self, name: str) -> RunState | None:
        """A run's manifest, or else the last state that it committed. None if it has neither, or a damaged one."""
        folder = f"{self.runs}/{name}"
        steps = [e.location for e in self.files.children(f"{folder}/{STEPS}") if re.fullmatch(r"\d+\.json", e.name)]
        manifests = [entry.location for entry in self.files.children(folder) if entry.name == MANIFEST]
        if not (found := manifests or steps[-1:]):
            return None
        try:
            return read_state(read_bytes(found[0]), found[0], is_manifest=bool(manifests))
        except Damaged:
            return None

    def readable(self) -> Iterator[RunState]:
        """The published runs whose manifests can be read, from the current one back."""
        states = map(self.state, dict.fromkeys(reversed(self.published().values())))
        return (state for state in states if state and state.is_finished)

    def latest_readable(self) -> RunState | None:
        return next(self.readable(), None)

    def lock_seconds(self) -> float:
        """As the last refresh had it, for the commands that take no settings."""
        latest = self.latest_readable()
        return float(latest.settings["store"]["lock_seconds"]) if latest else _USUAL_LOCK_SECONDS

    def damaged(self, paths: Iterable[str]) -> list[str]:
        """Those of these Parquet files that are missing, or cut short."""
        return [path for path in paths if not self._is_whole(f"{self.runs}/{path}")]

    def _is_whole(self, location: str) -> bool:
        try:
            with self.files.open(location) as stream:
                pq.read_metadata(stream)
        except PermissionError:
            raise
        except OSError, pa.ArrowException:
            return False
        return True

    def write_whole(self, folder: str, location: str, content: bytes, overwrite: bool = False) -> None:
        """Written in the folder and then moved, so that no reader finds it half written."""
        self.lock.check()
        self.files.write(scratch := f"{folder}/{SCRATCH}", io.BytesIO(content))
        (self.files.replace if overwrite else self.files.move)(scratch, location)

    def restore_manifest(self, state: RunState) -> None:
        """From the last commit, if a kill fell between deleting a manifest and moving its successor in."""
        folder = f"{self.runs}/{state.run}"
        if all(entry.name != MANIFEST for entry in self.files.children(folder)):
            self.write_whole(folder, f"{folder}/{MANIFEST}", state.to_bytes())

    def point_to(self, run: str) -> None:
        number = max(map(int, pointers(self.files, self.out)), default=0) + 1
        self.write_whole(f"{self.runs}/{run}", f"{self.out}/{POINTERS}/{number:06d}", f"{run}\n".encode())

    def _run_before_current(self) -> str | None:
        order = list(self.published().values())
        if state := self.state(order[-1]):
            return state.previous_run
        earlier = order[: order.index(order[-1])]
        return next((state.run for state in self.readable() if state.run in earlier), None)

    def roll_back(self, to: str | None) -> Run:
        name = to or self._run_before_current()
        finished = {state.run: state for state in map(self.state, self.names()) if state and state.is_finished}
        if name is None or name not in finished:
            problem = f"no finished run {to}" if to else f"no run from before {self.current_name()}"
            raise UserError(f"{self.out} has {problem}. It has {', '.join(finished) or 'none'}")
        if damaged := self.damaged(path for table in TABLES for path in finished[name].files.get(table, [])):
            raise UserError(f"{self.runs}/{damaged[0]} is missing or damaged: choose another run with --to")
        self.point_to(name)
        return Run(self.out)

    def prune(self, run: str, kept: Collection[str], inside: str = "") -> None:
        """Delete what aspectlex wrote in a run's folder, except the `kept` paths, which start with a run's name."""
        folder = f"{self.runs}/{run}/{inside}".rstrip("/")
        children = self.files.children(folder)
        staying = {child.name for child in children if f"{run}/{inside}{child.name}" in kept}
        staying |= {"_SUCCESS"} if staying else set()
        # The manifest goes first, so that a run that is half deleted does not open.
        for child in sorted(children, key=lambda child: child.name != MANIFEST):
            if child.is_folder and OWN_FOLDER.fullmatch(inside + child.name):
                self.prune(run, kept, f"{inside}{child.name}/")
            elif OWN_FILE.fullmatch(inside + child.name) and not staying & {
                child.name,
                child.name[1:].removesuffix(".crc"),
            }:
                self.files.delete(child.location)
        self.files.delete(folder)

    def discard(self, runs: Collection[str]) -> None:
        """Their files stay for as long as another run lists them."""
        self.lock.check()
        staying = (self.state(name) for name in self.names() if name not in runs)
        shared = {path for state in staying if state for path in state.listed_files}
        for pointer, name in self.published().items():
            if name in runs:
                self.files.delete(f"{self.out}/{POINTERS}/{pointer}")
        for name in runs:
            self.prune(name, shared)

    def delete_unlisted(self) -> None:
        """Every file of aspectlex's that is no part of a finished run."""
        self.lock.check()
        runs = [state for state in map(self.state, self.names()) if state and state.is_finished]
        kept = {path for run in runs for path in (*run.listed_files, *(f"{run.run}/{n}" for n in BESIDE_TABLES))}
        for name in self.names():
            self.prune(name, kept)

    def expire(self, keep_runs: int) -> None:
        """All but the runs that were current last, and those to which their lexicons are pinned."""
        latest = list(islice(self.readable(), keep_runs))
        kept = {name for state in latest for name in (state.run, (state.pinned or "").rpartition("/")[2])}
        self.discard([name for name in self.names() if name not in kept])
