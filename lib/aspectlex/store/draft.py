"""A run that is being written: the one owner of its state. Each step commits, so a later refresh can reuse it."""

import io
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from copy import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pyarrow as pa

from aspectlex.applying.model import from_parquet, to_parquet
from aspectlex.base.errors import UserError
from aspectlex.base.fingerprints import code_fingerprint, fingerprint
from aspectlex.base.locations import read_bytes
from aspectlex.store.folder import Store
from aspectlex.store.layout import BESIDE_TABLES, CORPUS, MANIFEST, MODEL_PATHS, REPORT, STEPS, table_folder
from aspectlex.store.state import RunState


class Step(NamedTuple):
    """All that decides a table's content. Two steps that are equal in it write the same table."""

    writes: str
    reads: Sequence[str] = ()
    """The corpus, or tables that earlier steps wrote."""
    given: Sequence[Any] = ()
    """Everything else, such as settings."""


def _new_name() -> str:
    """Names sort in the order in which runs began, also within a second."""
    now = time.time()
    return f"{datetime.fromtimestamp(int(now), UTC):%Y%m%dT%H%M%SZ}-{int(now % 1 * 256):02x}{uuid.uuid4().hex[:6]}"


def _without[Value](items: dict[str, Value], names: Sequence[str]) -> dict[str, Value]:
    return {name: value for name, value in items.items() if name not in names}


class Draft:
    """Its state is immutable, and each change puts a new one in its place, so steps may run in threads."""

    def __init__(
        self, store: Store, state: RunState, base: RunState | None = None, others: Sequence[RunState] = ()
    ) -> None:
        self.store, self.name, self.location = store, state.run, f"{store.runs}/{state.run}"
        self.base = base
        """The current run's state: what the store keeps from one night to the next."""
        self.others = list(others)
        """The runs that were abandoned, held back or rolled back, the oldest first."""
        self._state, self._committed = state, state.listed_files
        self._changing, self._is_closed = threading.RLock(), False

    @classmethod
    def begin(cls, store: Store, resume: bool) -> Draft:
        """With `resume`, it goes on with the newest unfinished run."""
        base, published = store.latest_readable(), set(store.published().values())
        previous = base.run if base else None
        later = (name for name in store.names() if name > (previous or "") or name not in published)
        others = [state for state in map(store.state, later) if state and state.files]
        if not resume:
            return cls(store, RunState(run=_new_name(), previous_run=previous, reused=[]), base, others)
        if not others or others[-1].is_finished or others[-1].previous_run != previous:
            raise UserError(f"{store.out} has no run in progress: submit the parse stage first")
        return cls(store, others[-1], base, others[:-1])

    @property
    def state(self) -> RunState:
        return self._state

    def update(self, **fields: Any) -> None:
        with self._changing:
            self._state = replace(self._state, **fields)

    def count(self, **counts: Any) -> None:
        with self._changing:
            self.update(counts=replace(self._state.counts, **counts))

    def record_seconds(self, step: str, seconds: float) -> None:
        with self._changing:
            self.update(seconds=self._state.seconds | {step: seconds})

    def set_files(self, table: str, paths: Sequence[str]) -> None:
        """Whatever step had written the table, it is no longer that step's."""
        with self._changing:
            self.update(files=self._state.files | {table: list(paths)}, steps=_without(self._state.steps, [table]))

    def add_files(self, table: str, paths: Sequence[str]) -> None:
        with self._changing:
            self.set_files(table, [*self._state.files[table], *paths])

    def drop_tables(self, *tables: str) -> None:
        with self._changing:
            self.update(files=_without(self._state.files, tables), steps=_without(self._state.steps, tables))

    def commit(self) -> None:
        with self._changing:
            self.update(commit=self._state.commit + 1)
            self.write_file(self._last_commit(), self._state.to_bytes())
            self._committed = self._state.listed_files

    def _last_commit(self) -> str:
        return f"{STEPS}/{self._state.commit:06d}.json"

    def locations(self, paths: Sequence[str]) -> list[str]:
        return [f"{self.store.runs}/{path}" for path in paths]

    def write_file(self, name: str, content: bytes) -> None:
        with self._changing:  # the run has one scratch file
            self.store.write_whole(self.location, f"{self.location}/{name}", content, overwrite=True)

    def write_table(self, table: str, rows: pa.Table) -> None:
        """A table that the driver holds."""
        path = f"{table_folder(table)}/part-00000-{uuid.uuid4()}.parquet"
        self.store.files.write(f"{self.location}/{path}", io.BytesIO(to_parquet(rows)))
        self.set_files(table, [f"{self.name}/{path}"])

    def read_table(self, table: str) -> pa.Table:
        return from_parquet(read_bytes(*self.locations(self._state.files[table])))

    def _fingerprint(self, step: Step) -> str:
        written = self._state.steps | {CORPUS: self._state.corpus}
        return fingerprint(step.writes, code_fingerprint(), [written[table] for table in step.reads], *step.given)

    def step(self, step: Step, write: Callable[[], object], copy: Callable[[], object] = tuple) -> None:
        """Call `write`, unless a run has the table whole from an equal step. `copy` is called if another run has."""
        table, wanted = step.writes, self._fingerprint(step)
        runs = (state for state in (self._state, self.base, *reversed(self.others)) if state)
        equal = (state for state in runs if state.steps.get(table) == wanted)
        source = next((state for state in equal if not self.store.damaged(state.files[table])), None)
        if source and source.run == self.name:
            return
        if source:
            self.set_files(table, source.files[table])
            copy()
        else:
            write()
        with self._changing:
            reused = self._state.reused + [table] * bool(source)
            self.update(steps=self._state.steps | {table: wanted}, reused=reused)
            self.commit()

    def driver_step(self, step: Step, compute: Callable[[], pa.Table]) -> pa.Table:
        """A step whose table the driver holds."""
        table = step.writes
        self.step(
            step, lambda: self.write_table(table, compute()), lambda: self.write_table(table, self.read_table(table))
        )
        return self.read_table(table)

    def _own(self, *names: str) -> set[str]:
        return {f"{self.name}/{name}" for name in names}

    def drop_uncommitted(self) -> None:
        if not self._is_closed:
            kept = self._own(self._last_commit(), REPORT, *MODEL_PATHS) if self._committed else set()
            self.store.prune(self.name, kept | self._committed)

    def drop_superseded(self) -> None:
        """Once this run has a whole corpus, failed runs but the last have nothing more to give."""
        published = set(self.store.published().values())
        failed = [state.run for state in self.others if state.run not in published]
        self.store.discard(failed[:-1])
        self.others = [state for state in self.others if state.run not in failed[:-1]]

    def write_manifest(self) -> None:
        self.commit()
        self.update(is_finished=True)
        self.write_file(MANIFEST, self._state.to_bytes())
        self._is_closed = True

    def finish(self) -> None:
        """Write the manifest, and leave only the finished run in its folder."""
        self.commit()
        self.drop_uncommitted()
        self.write_manifest()
        self.store.prune(self.name, self._state.listed_files | self._own(*BESIDE_TABLES))
