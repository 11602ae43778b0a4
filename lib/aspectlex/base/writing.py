"""Write tables and records to files. A file appears whole or not at all."""

import csv
import json
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from aspectlex.base.errors import UserError
from aspectlex.base.replacing import is_stream, replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SHEET_ROWS = 1_048_575
as_json = json.JSONEncoder(ensure_ascii=False, default=str, check_circular=False).encode


def write_lines(location: str, lines: Iterable[str]) -> None:
    with (
        replacing(location) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        file.writelines(line + "\n" for line in lines)


def write_json_lines(location: str, records: Iterable[dict[str, Any]]) -> None:
    write_lines(location, map(as_json, records))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return as_json(value)
    # A spreadsheet would run it as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _write_csv(path: Path, names: list[str], rows: Iterable[dict[str, Any]]) -> None:
    # Excel reads a file as UTF-8 only if it starts with a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(names)
        writer.writerows(map(_csv_cell, row.values()) for row in rows)


def write_cell(sheet: Any, row: int, column: int, value: Any, style: Any = None) -> None:
    """Text stays text, even if it looks like a formula or a link."""
    if isinstance(value, bool | int | float | date):
        sheet.write(row, column, value, style)
    elif value is not None:
        text = value if isinstance(value, str) else as_json(value)
        # XlsxWriter takes what is between these tags as markup.
        sheet.write_string(row, column, text + " " * (text.startswith("<r>") and text.endswith("</r>")), style)


def _write_workbook(path: Path, names: list[str], rows: Iterable[dict[str, Any]]) -> None:
    """Rows past Excel's limit go on to further sheets."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "use_zip64": True, "default_date_format": "yyyy-mm-dd"}
    with path.open("wb") as file, Workbook(file, options) as workbook:

        def new_sheet() -> Any:
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(names) - 1, 14)
            sheet.write_row(0, 0, names)
            return sheet

        sheet = new_sheet()
        for number, row in enumerate(rows):
            sheet = new_sheet() if number and number % _SHEET_ROWS == 0 else sheet
            for column, value in enumerate(row.values()):
                write_cell(sheet, number % _SHEET_ROWS + 1, column, value)


def write_table(location: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """The format follows the extension. A stream that has none gets JSON Lines."""
    suffix, rows = Path(location).suffix.lower(), (row for batch in batches for row in batch.to_pylist())
    if suffix == ".jsonl" or (not suffix and is_stream(location)):
        write_json_lines(location, rows)
    elif suffix in (".csv", ".xlsx"):
        with replacing(location) as scratch:
            (_write_csv if suffix == ".csv" else _write_workbook)(scratch, schema.names, rows)
    elif suffix == ".parquet":
        with replacing(location) as scratch, pq.ParquetWriter(scratch, schema) as parquet:
            for batch in batches:
                parquet.write_batch(batch)
    else:
        raise UserError(f"cannot tell the format of {location}: its name must end in .jsonl, .csv, .parquet or .xlsx")
