"""Tell a file's format, and read it as records."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import IO, Any

import pyarrow as pa

from aspectlex.base.decoding import unknown_encoding
from aspectlex.base.errors import UserError
from aspectlex.base.locations import file_system
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import known_names
from aspectlex.reading.containers import DAMAGE, ZIP_MAGIC, archive_members, is_archive, unpacked, unpacked_name
from aspectlex.reading.delimited import ROWS_SEARCHED, delimited_records, find_header
from aspectlex.reading.inputs import InputFile, folder_values, input_files
from aspectlex.reading.json_files import is_document, json_document, json_lines
from aspectlex.reading.records import LARGEST_WHOLE, LONGEST_LINE, Record, head_of, lines_of, text_of, too_large
from aspectlex.reading.text_files import DOC_OPENS, doc_records, line_records
from aspectlex.reading.workbooks import workbook_records

JSON_LINES, JSON_DOCUMENT, DELIMITED, LINES, DOCS = "JSON Lines", "JSON", "CSV", "text", "Sentires"
PARQUET, ORC, WORKBOOK = "parquet", "orc", "xlsx"
_MAGIC = {b"PAR1": PARQUET, b"ORC": ORC, ZIP_MAGIC: WORKBOOK}
_SUFFIXES = {
    **dict.fromkeys((".jsonl", ".json", ".ndjson"), JSON_LINES),
    **dict.fromkeys((".csv", ".tsv", ".tab"), DELIMITED),
    **{".txt": LINES, ".parquet": PARQUET, ".orc": ORC, ".xlsx": WORKBOOK},
}
_START = 65_536


def format_by_name(name: str) -> str | None:
    return _SUFFIXES.get(PurePosixPath(unpacked_name(name)).suffix)


def open_as(name: str, stream: IO[bytes], settings: InputSettings) -> tuple[str, Any]:
    """The format, by content and then by name; and the stream, as text unless the format is binary."""
    by_name, magic = format_by_name(name), stream.read(4)
    stream.seek(0)
    by_content = next((kind for start, kind in _MAGIC.items() if magic.startswith(start)), None)
    if by_name in _MAGIC.values() or (by_content and by_name is None and not name.lower().endswith((".zip", "x"))):
        return by_content or str(by_name), stream
    if by_content == WORKBOOK and by_name:  # a workbook that was only renamed
        return WORKBOOK, stream
    if by_name is None and b"\0" in head_of(stream)[:_START] and not magic.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise _unknown_format(name)
    text = text_of(stream, name, settings.encoding)
    lines = list(islice(lines_of(text, name), ROWS_SEARCHED))
    text.seek(0)
    start = "".join(line[:_START] for line in lines).lstrip()
    if start.startswith(DOC_OPENS):
        return DOCS, text
    if by_name == JSON_LINES or (by_name != DELIMITED and start.startswith(('{"', "{'"))):
        return JSON_DOCUMENT if is_document(start) else JSON_LINES, text
    if by_name is None and start:
        raise _unknown_format(name)
    if by_name == LINES and lines:  # Excel saves tables as .txt too
        header = find_header(lines, settings)[2]
        return DELIMITED if len(header) > 1 and known_names(header, settings) > 1 else LINES, text
    return DELIMITED, text


def _unknown_format(name: str) -> UserError:
    return UserError(f"cannot tell the format of {name}: its name must end in {', '.join(_SUFFIXES)} or .zip")


def table_records(name: str, batches: Iterable[pa.RecordBatch]) -> Iterator[Record]:
    return (Record(name, 0, fields) for batch in batches for fields in batch.to_pylist(maps_as_pydicts="lossy"))


def _records(name: str, stream: IO[bytes], settings: InputSettings) -> Iterable[Record]:
    kind, opened = open_as(name, stream, settings)
    if kind == PARQUET:
        from pyarrow import parquet

        return table_records(name, parquet.ParquetFile(opened, pre_buffer=False).iter_batches(1024, use_threads=False))
    if kind == ORC:
        from pyarrow import orc

        table = orc.ORCFile(opened)
        stripes = (pa.table(table.read_stripe(number)) for number in range(table.nstripes))
        return table_records(name, chain.from_iterable(stripe.to_batches(1024) for stripe in stripes))
    if kind == WORKBOOK:
        return workbook_records(name, opened, settings)
    if kind == JSON_DOCUMENT:
        return json_document(name, _whole_text(name, opened))
    lines = lines_of(opened, name)
    if kind == DELIMITED:
        return delimited_records(name, lines, settings)
    return {JSON_LINES: json_lines, DOCS: doc_records, LINES: line_records}[kind](name, lines)


def _whole_text(name: str, text: io.TextIOWrapper) -> str:
    """Its length is measured first, so that a file over the limit is refused without being held."""
    length = 0
    while chunk := text.buffer.read(LONGEST_LINE):
        if (length := length + memoryview(chunk).nbytes) > LARGEST_WHOLE:
            raise too_large(name)
    text.seek(0)
    return text.read()


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, NotImplementedError, *DAMAGE) as error:
        if isinstance(error, UnicodeError):
            raise unknown_encoding(name) from error
        raise UserError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error


def stream_records(file: InputFile, stream: IO[bytes], settings: InputSettings) -> Iterator[Record]:
    name = file.location
    with reading(name):
        if not is_archive(name, stream):
            yield from file.marked(_records(name, unpacked(stream), settings))
            return
        for path, member in archive_members(name, stream):
            # These formats are read out of order, and each step back in an archive unpacks the member again.
            content = io.BytesIO(member.read()) if format_by_name(path) in _MAGIC.values() else member
            inner = file._replace(folder_values=file.folder_values | folder_values(path))
            yield from inner.marked(_records(f"{name}/{path}", unpacked(content), settings))


def records_of(files: Iterable[InputFile], settings: InputSettings) -> Iterator[Record]:
    for file in files:
        location = file.location
        with reading(location), file_system(location).open(location) as stream:
            yield from stream_records(file, stream, settings)


def file_records(inputs: Sequence[str], settings: InputSettings | None = None) -> Iterator[Record]:
    yield from records_of(input_files(inputs), settings or InputSettings())
