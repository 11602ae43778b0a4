"""An output folder under its lock: publishing, rolling back, and deleting what has expired."""

import io
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from aspectlex.base.errors import UserError
from aspectlex.base.locations import explained, file_system, read_bytes
from aspectlex.store.lock import Lock
from aspectlex.store.runs import MANIFEST, POINTERS, RUN_NAME, RUNS, Run, pointed_at, pointers

STEPS = "steps"
_PART = r"part-\d{5}-[0-9a-f]{8}-[-.\w]+\.parquet"
# Inside a run's folder, the only names that may be deleted. Hadoop adds a hidden checksum to each.
_OWN_FILE = re.compile(
    rf"(?:(?:[a-z_]+/){{1,2}}(?:_temporary/.*|\.?(?:{_PART}|_SUCCESS))"
    rf"|{STEPS}/\.?\d+\.json|model/\.?(?:entries\.parquet|classifiers\.parquet|names\.json)"
    r"|\.?(?:manifest\.json|report\.html|pointer|writing))(?:\.crc)?"
)
_OWN_FOLDER = re.compile(
    r"(?:added/)?(?:added|model|steps|work|corpus|lexicon|mentions|reviews|summary|rejects|changes|overview|product_names|products|work/[a-z]+)(?:/_temporary(?:/.*)?)?"
)


def listed_files(state: dict[str, Any]) -> set[str]:
    return {path for paths in state.get("files", {}).values() for path in paths}


class Store:
    def __init__(self, out: str, lock_seconds: float) -> None:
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

    def current(self) -> Run | None:
        return Run(self.out) if pointers(self.files, self.out) else None

    def state(self, name: str) -> dict[str, Any]:
        """A run's manifest, or else the last state that it committed. Empty if it has neither."""
        folder = f"{self.runs}/{name}"
        steps = [e.location for e in self.files.children(f"{folder}/{STEPS}") if re.fullmatch(r"\d+\.json", e.name)]
        found = [entry.location for entry in self.files.children(folder) if entry.name == MANIFEST] or steps[-1:]
        return dict(json.loads(read_bytes(found[0]))) if found else {}

    def write_whole(self, run: str, location: str, content: bytes) -> None:
        """Written inside the run and then moved, so that no reader finds it half written."""
        self.lock.check()
        self.files.write(scratch := f"{self.runs}/{run}/writing", io.BytesIO(content))
        self.files.move(scratch, location)

    def point_to(self, run: str) -> None:
        number = max(map(int, pointers(self.files, self.out)), default=0) + 1
        self.write_whole(run, f"{self.out}/{POINTERS}/{number:06d}", f"{run}\n".encode())

    def roll_back(self, to: str | None) -> Run:
        current = Run(self.out)
        order = list(self.published().values())
        earlier = order[: order.index(current.name)]
        name = to or current.manifest.get("previous_run", earlier[-1] if earlier else None)
        finished = [other for other in self.names() if "format_version" in self.state(other)]
        if name not in finished:
            problem = f"no finished run {to}" if to else f"no run from before {current.name}"
            raise UserError(f"{self.out} has {problem}. It has {', '.join(finished)}")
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
            if child.is_folder and _OWN_FOLDER.fullmatch(inside + child.name):
                self.prune(run, kept, f"{inside}{child.name}/")
            elif _OWN_FILE.fullmatch(inside + child.name) and not staying & {
                child.name,
                child.name[1:].removesuffix(".crc"),
            }:
                self.files.delete(child.location)
        self.files.delete(folder)

    def discard(self, runs: Collection[str]) -> None:
        """Their files stay for as long as another run lists them. Runs of format 1 were promised to stay."""
        self.lock.check()
        states = {name: self.state(name) for name in self.names()}
        runs = [name for name in runs if states.get(name, {}).get("format_version") != 1]
        shared = {path for name, state in states.items() if name not in runs for path in listed_files(state)}
        for pointer, name in self.published().items():
            if name in runs:
                self.files.delete(f"{self.out}/{POINTERS}/{pointer}")
        for name in runs:
            self.prune(name, shared)

    def expire(self, keep_runs: int) -> None:
        """All but the runs that were current last."""
        latest = list(dict.fromkeys(reversed(self.published().values())))[:keep_runs]
        self.discard([name for name in self.names() if name not in latest])
