"""Review files to records. Spark splits JSON Lines and Parquet itself; what it cannot split comes through here."""

import csv
import glob
import gzip
import io
import json
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aspectlex.decoding import decode
from aspectlex.errors import UserError

JSON_LINES, CSV, PARQUET = "JSON Lines", "CSV", "Parquet"
_FORMATS = {
    ".jsonl": JSON_LINES,
    ".json": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".csv": CSV,
    ".tsv": CSV,
    ".parquet": PARQUET,
}
LARGEST_CSV = 1 << 30
"""Bytes, unpacked. A CSV file cannot be split, so one task holds it whole."""


class Record(NamedTuple):
    source: str
    fields: dict[str, Any] | None
    """None if the row is malformed."""
    raw: str = ""
    """The row as read, if it is malformed."""


def format_of(name: str) -> str:
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if suffix not in _FORMATS:
        raise UserError(f"cannot tell the format of {name}: its name must end in {', '.join(_FORMATS)}")
    return _FORMATS[suffix]


def json_record(source: str, line: bytes) -> Record:
    try:
        fields = json.loads(line.decode("utf-8-sig"), strict=False)
    except (ValueError, RecursionError):
        fields = None
    return (
        Record(source, fields)
        if isinstance(fields, dict)
        else Record(source, None, line.decode(errors="replace").strip())
    )


def too_large(name: str) -> UserError:
    return UserError(
        f"{name} is over the {LARGEST_CSV >> 30} GB limit for a CSV file: split it, or use JSON Lines or Parquet"
    )


def csv_records(name: str, content: bytes, encoding: str | None) -> Iterator[Record]:
    if name.lower().endswith(".gz"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_CSV + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise UserError(f"cannot read {name}: {error}") from error
    if len(content) > LARGEST_CSV:
        raise too_large(name)
    lines = io.StringIO(decode(content, name, encoding), newline="")
    first_line = lines.readline()
    lines.seek(0)
    csv.field_size_limit(LARGEST_CSV)
    delimiter = max(",\t;", key=first_line.count)
    rows, header = csv.reader(lines, delimiter=delimiter, strict=True), None
    while True:
        line, start = rows.line_num + 1, lines.tell()
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            raise UserError(f"{name}:{line}: {error}. A quote inside a quoted cell must be doubled") from error
        if not any(map(str.strip, cells)):
            continue
        if header is None:
            header = cells
        elif len(cells) == len(header):
            yield Record(f"{name}:{line}", dict(zip(header, cells, strict=True)))
        else:
            end = lines.tell()
            lines.seek(start)
            yield Record(f"{name}:{line}", None, lines.read(end - start).strip())


def local_files(inputs: Sequence[str]) -> list[Path]:
    """Files, folders and globs. As in Spark, a folder's hidden files and markers such as _SUCCESS are passed over."""
    found = []
    for name in inputs:
        paths = [Path(name)] if Path(name).exists() else sorted(map(Path, glob.glob(name)))
        if not paths:
            raise UserError(f"no such input: {name}")
        for path in paths:
            inside = (p for p in path.rglob("*") if not any(part[0] in "._" for part in p.relative_to(path).parts))
            found += sorted(filter(Path.is_file, inside)) if path.is_dir() else [path]
    return found


def local_records(inputs: Sequence[str], encoding: str | None = None) -> Iterator[Record]:
    for path in local_files(inputs):
        try:
            yield from _file_records(path, encoding)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise UserError(f"cannot read {path}: {error}") from error


def _file_records(path: Path, encoding: str | None) -> Iterator[Record]:
    kind = format_of(str(path))
    if kind == CSV:
        if path.stat().st_size > LARGEST_CSV:
            raise too_large(str(path))
        yield from csv_records(str(path), path.read_bytes(), encoding)
    elif kind == PARQUET:
        import pyarrow.parquet as pq

        partitions = dict(part.split("=", 1) for part in path.parent.parts if "=" in part)
        for batch in pq.ParquetFile(path).iter_batches(4096):
            yield from (Record(str(path), partitions | fields) for fields in batch.to_pylist(maps_as_pydicts="lossy"))
    else:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
            yield from (json_record(f"{path}:{number}", line) for number, line in enumerate(lines, 1) if line.strip())
