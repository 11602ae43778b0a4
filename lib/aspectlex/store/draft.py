"""A run that is being written. Each step commits its files, so that a later refresh can reuse them."""

import io
import json
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from aspectlex.applying.model import from_parquet, to_parquet
from aspectlex.base.errors import UserError
from aspectlex.base.fingerprints import code_fingerprint, fingerprint
from aspectlex.base.locations import read_bytes
from aspectlex.base.schemas import TABLES
from aspectlex.store.folder import STEPS, Store, listed_files
from aspectlex.store.runs import CORPUS, MANIFEST

State = dict[str, Any]
_SHOWN_TABLES = {CORPUS, "overview", "products", *TABLES}


def _new_name() -> str:
    """Names sort in the order in which runs began, also within a second."""
    now = time.time()
    return f"{datetime.fromtimestamp(int(now), UTC):%Y%m%dT%H%M%SZ}-{int(now % 1 * 256):02x}{uuid.uuid4().hex[:6]}"


class Draft:
    def __init__(self, store: Store, resume: bool) -> None:
        """With `resume`, it goes on with the newest unfinished run."""
        self.store, self.current = store, store.current()
        previous = self.current.name if self.current else None
        self.base: State = self.current.manifest if self.current else {}
        published = set(store.published().values())
        later = (name for name in store.names() if name > (previous or "") or name not in published)
        self.others = [state for state in map(store.state, later) if state.get("files")]
        """The runs that were abandoned, held back or rolled back, the oldest first."""
        self.state: State = {"run": _new_name(), "previous_run": previous, "stages": [], "seconds": {}}
        self.state |= {"counts": {}, "files": {}, "steps": {}, "reused": []}
        if resume:
            if not self.others or "format_version" in self.others[-1] or self.others[-1]["previous_run"] != previous:
                raise UserError(f"{store.out} has no run in progress: submit the parse stage first")
            self.state = self.others.pop()
        self.name, self.files = self.state["run"], self.state["files"]
        self.location = f"{store.runs}/{self.name}"
        self._committing, self._is_finished = threading.Lock(), False
        self._commits = int(self.state.get("commit", 0))
        self._committed = listed_files(self.state)

    def folder_of(self, table: str, is_addition: bool = False) -> str:
        """A published table's folder holds all of it, so a night's additions go elsewhere."""
        return f"added/{table}" if is_addition else table if table in _SHOWN_TABLES else f"work/{table}"

    def locations(self, paths: Sequence[str]) -> list[str]:
        return [f"{self.store.runs}/{path}" for path in paths]

    def commit(self) -> None:
        with self._committing:
            self._commits += 1
            content = json.dumps(self.state | {"commit": self._commits}).encode()
            self.store.write_whole(self.name, f"{self.location}/{STEPS}/{self._commits:06d}.json", content)
            self._committed = listed_files(json.loads(content))

    def write_file(self, name: str, content: bytes) -> None:
        self.store.files.write(f"{self.location}/{name}", io.BytesIO(content))

    def write_table(self, table: str, rows: pa.Table) -> None:
        """A table that the driver holds."""
        path = f"{self.folder_of(table)}/part-00000-{uuid.uuid4()}.parquet"
        self.write_file(path, to_parquet(rows))
        self.files[table] = [f"{self.name}/{path}"]

    def read_table(self, table: str) -> pa.Table:
        return from_parquet(read_bytes(*self.locations(self.files[table])))

    def step(
        self, table: str, depends_on: Sequence[Any], write: Callable[[], Any], copy: Callable[[], Any] = tuple
    ) -> str:
        """Write the table, unless a run has one that was made from the same things. Returns its fingerprint.

        `copy` is called on a table that was taken from another run.
        """
        wanted = fingerprint(table, code_fingerprint(), *depends_on)
        earlier = (self.state, self.base, *reversed(self.others))
        source = next((state for state in earlier if state.get("steps", {}).get(table) == wanted), None)
        if source is self.state:
            return wanted
        self.state["steps"].pop(table, None)
        if source is None:
            write()
        else:
            self.files[table] = list(source["files"][table])
            copy()
            self.state["reused"].append(table)
        self.state["steps"][table] = wanted
        self.commit()
        return wanted

    def driver_step(self, table: str, depends_on: Sequence[Any], compute: Callable[[], pa.Table]) -> pa.Table:
        self.step(
            table,
            depends_on,
            lambda: self.write_table(table, compute()),
            lambda: self.write_table(table, self.read_table(table)),
        )
        return self.read_table(table)

    def drop_uncommitted(self, *also_kept: str) -> None:
        if self._is_finished:
            return
        kept = {f"{self.name}/{name}" for name in (f"{STEPS}/{self._commits:06d}.json", *also_kept) if self._committed}
        self.store.prune(self.name, kept | self._committed)

    def drop_superseded(self) -> None:
        """Once this run has a whole corpus, failed runs but the last have nothing more to give."""
        published = set(self.store.published().values())
        failed = [state["run"] for state in self.others if state["run"] not in published]
        self.store.discard(failed[:-1])
        self.others = [state for state in self.others if state["run"] not in failed[:-1]]

    def finish(self, manifest: dict[str, Any], also_kept: Sequence[str]) -> None:
        """Leave only the finished run in its folder."""
        self.drop_uncommitted(*also_kept)
        content = json.dumps(manifest, indent=2, ensure_ascii=False).encode()
        self.store.write_whole(self.name, f"{self.location}/{MANIFEST}", content)
        self._is_finished = True
        self.store.prune(self.name, listed_files(manifest) | {f"{self.name}/{name}" for name in (MANIFEST, *also_kept)})
