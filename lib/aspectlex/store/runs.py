"""Read a run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from aspectlex.alignment.catalogue import Product
from aspectlex.applying.model import MODEL_FILES, Model
from aspectlex.base.errors import Damaged, UserError
from aspectlex.base.locations import FileSystem, absolute, explained, file_system, read_bytes
from aspectlex.store.layout import CORPUS, MANIFEST, MODEL, POINTERS, RUN_NAME, RUNS
from aspectlex.store.state import RunState, read_state

_POINTER_NAME = re.compile(r"\d{6,}")
_BATCH_ROWS = 16_384


def pointers(files: FileSystem, out: str) -> list[str]:
    """Their names, the oldest first."""
    return sorted((e.name for e in files.children(f"{out}/{POINTERS}") if _POINTER_NAME.fullmatch(e.name)), key=int)


def pointed_at(out: str, pointer: str) -> str:
    location = f"{out}/{POINTERS}/{pointer}"
    if not RUN_NAME.fullmatch(name := read_bytes(location).decode(errors="replace").strip()):
        raise UserError(f"{location} is not a pointer that aspectlex wrote: move it elsewhere")
    return name


@contextmanager
def _parquet_file(files: FileSystem, location: str) -> Iterator[pq.ParquetFile]:
    try:
        with explained(f"cannot read {location}"), files.open(location) as stream:
            yield pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
    except pa.ArrowInvalid as error:
        raise Damaged(location, "it is not whole Parquet") from error


def parquet_batches(
    files: FileSystem,
    locations: Iterable[str],
    columns: Sequence[str] | None = None,
    rows: int = _BATCH_ROWS,
    domains: set[str] | None = None,
) -> Iterator[pa.RecordBatch]:
    """Given `domains`, it skips the row groups that have none of them."""
    for location in locations:
        with _parquet_file(files, location) as table:
            groups = [
                group
                for group in range(table.num_row_groups)
                if domains is None or domains.intersection(table.read_row_group(group, ["domain"])[0].to_pylist())
            ]
            yield from table.iter_batches(rows, groups, columns, use_threads=False) if groups else ()


def read_model(folder: str) -> Model:
    """From those of the model's files that the run has: an earlier release wrote fewer."""
    with explained(f"cannot read the model in {folder}"):
        entries = file_system(folder).children(f"{folder}/{MODEL}")
        contents = {entry.name: read_bytes(entry.location) for entry in entries if entry.name in MODEL_FILES}
    try:
        return Model.from_files(contents)
    except (KeyError, ValueError, OSError) as error:
        raise Damaged(f"{folder}/{MODEL}", "a file in it is missing or cut short") from error


class Run:
    def __init__(self, location: str, state: RunState | None = None) -> None:
        """`location` is an output folder, or one run inside it. A run that is being written gives its `state`."""
        self.location = absolute(location)
        try:
            self.files = file_system(self.location)
            if found := pointers(self.files, self.location):
                self.location += f"/{RUNS}/{pointed_at(self.location, found[-1])}"
            self.pinned_as = None if found else self.location
            """The location by which this very run was asked for, and not whichever is current."""
            manifest = f"{self.location}/{MANIFEST}"
            self.state = state or read_state(read_bytes(manifest), manifest, is_manifest=True)
        except (FileNotFoundError, NotADirectoryError) as error:
            if self.location != absolute(location):
                raise Damaged(self.location, "it has no manifest") from error
            raise UserError(f"{location} holds no finished run: give the --out folder of a refresh") from error
        except OSError as error:
            raise UserError(f"cannot read {location}: {error}") from error

    @property
    def name(self) -> str:
        return self.state.run

    def sibling(self, name: str) -> str:
        return f"{self.location.rpartition('/')[0]}/{name}"

    def inherited_settings(self) -> dict[str, Any]:
        """The run's settings that also govern how its lexicon is applied."""
        stored = self.state.settings
        return {
            "input": {name: stored["input"][name] for name in ("domain_column", "max_characters")},
            "parse": stored["parse"],
            "alignment": stored["alignment"],
        }

    def table_files(self, table: str) -> list[str]:
        """Its own files are found even if the run's folder was copied elsewhere."""
        listed = (path.partition("/") for path in self.state.files.get(table, []))
        found = [f"{self.location if run == self.name else self.sibling(run)}/{path}" for run, _, path in listed]
        if not found:
            raise UserError(f"{self.location} has no {table} table: a new refresh writes one")
        return found

    def schema(self, table: str) -> pa.Schema:
        with _parquet_file(self.files, self.table_files(table)[0]) as first:
            stored = first.schema_arrow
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

    def given_products(self) -> list[Product]:
        """The catalogue that the user gave. In the `products` table, those that the reviews name follow it."""
        count = self.state.given_products
        if count == 0 or "products" not in self.state.files:
            return []
        products = self.products()
        if count is None and self.state.names_products:
            named: set[str] = set()
            for rows in self.batches(CORPUS, ["item_id", "item_name", "parent_id"]):
                is_named = pc.coalesce(rows["item_name"], rows["parent_id"]).is_valid()
                named.update(rows["item_id"].filter(is_named).to_pylist())
            count = len(products) - len(named)
        return products[:count]

    def products(self, given: Sequence[Product] | None = None) -> list[Product]:
        """The run's catalogue. As in a refresh, a `given` one replaces the user's, and those that reviews name stay."""
        rows = self.table("products").to_pylist() if "products" in self.state.files else []
        products = [Product(**row | {"aliases": tuple(row["aliases"])}) for row in rows]
        return products if given is None else [*given, *products[len(self.given_products()) :]]

    @cached_property
    def model(self) -> Model:
        return read_model(self.location).with_lexicons(lexicon.key for lexicon in self.state.lexicons)
