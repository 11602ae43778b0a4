"""Write tables and records to local files. A file appears whole or not at all."""

import csv
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from aspectlex.errors import UserError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def replacing(path: str) -> Iterator[Path]:
    """A scratch path beside `path`, which takes its place if the block succeeds."""
    target = Path(path)
    if target.is_char_device() or target.is_fifo():  # /dev/stdout and its like cannot be replaced
        yield target
        return
    target = target.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}") from error


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def write_json_lines(path: str, records: Iterable[dict[str, Any]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace") as lines:
        lines.writelines(as_json(record) + "\n" for record in records)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return as_json(value)
    # A spreadsheet would run it as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def write_table(path: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """The format follows the extension."""
    suffix, rows = Path(path).suffix.lower(), (row for batch in batches for row in batch.to_pylist())
    if suffix == ".jsonl":
        write_json_lines(path, rows)
    elif suffix == ".csv":
        # Excel reads a file as UTF-8 only if it starts with a byte order mark.
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(schema.names)
            writer.writerows(map(_cell, row.values()) for row in rows)
    elif suffix == ".parquet":
        with replacing(path) as scratch, pq.ParquetWriter(scratch, schema) as parquet:
            for batch in batches:
                parquet.write_batch(batch)
    else:
        raise UserError(f"cannot tell the format of {path}: its name must end in .jsonl, .csv or .parquet")
