"""The layout of an output folder, and reading a run.

    OUT/runs/NAME/        an immutable run: manifest.json, report.html, model/, and the files that it wrote
    OUT/current/000001    the name of a run; the highest number is the current one
    OUT/locks/            see `lock`

A pointer is added last and never rewritten, so a reader sees a whole run or the one before. The manifest lists
each table's files, from OUT/runs, since a run may share files with earlier ones.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from aspectlex.applying.model import MODEL_FILES, Model
from aspectlex.base.errors import UserError
from aspectlex.base.locations import FileSystem, absolute, explained, file_system, is_hidden, read_bytes
from aspectlex.base.schemas import READABLE_VERSIONS

RUNS, POINTERS, MANIFEST, REPORT, MODEL, CORPUS = "runs", "current", "manifest.json", "report.html", "model", "corpus"
RUN_NAME = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]{8}")
_POINTER_NAME = re.compile(r"\d{6,}")
_BATCH_ROWS = 16_384


def pointers(files: FileSystem, out: str) -> list[str]:
    """Their names, the oldest first."""
    return sorted((e.name for e in files.children(f"{out}/{POINTERS}") if _POINTER_NAME.fullmatch(e.name)), key=int)


def pointed_at(out: str, pointer: str) -> str:
    location = f"{out}/{POINTERS}/{pointer}"
    if not RUN_NAME.fullmatch(name := read_bytes(location).decode(errors="replace").strip()):
        raise UserError(f"{location} is not a pointer that aspectlex wrote")
    return name


def parquet_batches(
    files: FileSystem,
    locations: Iterable[str],
    columns: Sequence[str] | None = None,
    rows: int = _BATCH_ROWS,
    domains: set[str] | None = None,
) -> Iterator[pa.RecordBatch]:
    """Given `domains`, it skips the row groups that have none of them."""
    for location in locations:
        with explained(f"cannot read {location}"), files.open(location) as stream:
            table = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
            groups = [
                group
                for group in range(table.num_row_groups)
                if domains is None or domains.intersection(table.read_row_group(group, ["domain"])[0].to_pylist())
            ]
            yield from table.iter_batches(rows, groups, columns, use_threads=False) if groups else ()


def read_model(folder: str) -> Model:
    with explained(f"cannot read the model in {folder}"):
        return Model.from_files({name: read_bytes(f"{folder}/{MODEL}/{name}") for name in MODEL_FILES})


class Run:
    def __init__(self, location: str, manifest: dict[str, Any] | None = None) -> None:
        """`location` is an output folder, or one run inside it. A run that is being written gives its `manifest`."""
        self.location = absolute(location)
        try:
            self.files = file_system(self.location)
            if found := pointers(self.files, self.location):
                self.location += f"/{RUNS}/{pointed_at(self.location, found[-1])}"
            self.manifest: dict[str, Any] = manifest or json.loads(read_bytes(f"{self.location}/{MANIFEST}"))
        except (FileNotFoundError, NotADirectoryError) as error:
            raise UserError(f"{location} holds no finished run: give the --out folder of a refresh") from error
        except (OSError, ValueError) as error:
            raise UserError(f"cannot read {location}: {error}") from error
        if (version := self.manifest.get("format_version")) not in READABLE_VERSIONS:
            raise UserError(
                f"{location} has format version {version}, and this release reads up to {READABLE_VERSIONS[-1]}"
            )

    @property
    def name(self) -> str:
        return str(self.manifest["run"])

    def sibling(self, name: str) -> str:
        return f"{self.location.rpartition('/')[0]}/{name}"

    def inherited_settings(self) -> dict[str, Any]:
        """The run's settings that also govern how its lexicon is applied."""
        stored = self.manifest["settings"]
        return {
            "input": {name: stored["input"][name] for name in ("domain_column", "max_characters")},
            "parse": stored["parse"],
            "alignment": stored["alignment"],
        }

    def table_files(self, table: str) -> list[str]:
        if self.manifest["format_version"] == 1:
            inside = self.files.children(f"{self.location}/{table}")
            found = [entry.location for entry in inside if not is_hidden(entry.name)]
        else:  # its own files are found even if the run's folder was copied elsewhere
            listed = (path.partition("/") for path in self.manifest["files"].get(table, []))
            found = [f"{self.location if run == self.name else self.sibling(run)}/{path}" for run, _, path in listed]
        if not found:
            raise UserError(f"{self.location} has no {table} table: a new refresh writes one")
        return found

    def schema(self, table: str) -> pa.Schema:
        first = self.table_files(table)[0]
        with explained(f"cannot read {first}"), self.files.open(first) as stream:
            stored = pq.read_schema(stream)
        return pa.schema([field.with_nullable(True) for field in stored])

    def batches(
        self, table: str, columns: Sequence[str] | None = None, rows: int = _BATCH_ROWS
    ) -> Iterator[pa.RecordBatch]:
        schema = self.schema(table)
        schema = pa.schema([schema.field(name) for name in columns]) if columns else schema
        batches = parquet_batches(self.files, self.table_files(table), columns, rows)
        return (batch.select(schema.names).cast(schema) for batch in batches)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        batches, schema = list(self.batches(name, columns)), self.schema(name)
        return pa.Table.from_batches(batches) if batches else schema.empty_table().select(columns or schema.names)

    @cached_property
    def model(self) -> Model:
        return read_model(self.location)
