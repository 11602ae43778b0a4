"""Excel workbooks: every visible sheet whose header is most like a review table's."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from aspectlex.base.errors import UserError
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import names_text
from aspectlex.reading.delimited import ROWS_SEARCHED, column_names, header_score
from aspectlex.reading.records import LARGEST_WHOLE, Record, too_large

_ZERO_PADDED = re.compile(r"0{2,}")
_MOST_ROWS = 1 << 20  # Excel's own limit


def _value(cell: Any) -> Any:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return None if cell.data_type == "e" else unescape(value)
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format or ""):  # an id that is shown as 007
        return str(value).zfill(len(cell.number_format))
    return value


def _table(sheet: Any, settings: InputSettings) -> tuple[list[str], Iterator[tuple[int, list[Any]]]]:
    """The sheet's column names, and its numbered rows."""
    sheet.reset_dimensions()  # many writers record a wrong size
    numbered = enumerate((list(map(_value, row)) for row in islice(sheet.iter_rows(), _MOST_ROWS)), 1)
    rows = ((number, row) for number, row in numbered if any(value is not None and str(value).strip() for value in row))
    first = list(islice(rows, ROWS_SEARCHED))
    texts = [["" if value is None else str(value) for value in row] for _, row in first] or [[]]
    place = max(range(len(texts)), key=lambda place: header_score(texts[place], settings))
    return column_names(texts[place]), chain(first[place + 1 :], rows)


def workbook_records(file: str, stream: IO[bytes], settings: InputSettings) -> Iterator[Record]:
    import openpyxl

    if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > LARGEST_WHOLE:
        raise too_large(file)
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which do not matter here
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        tables = {s.title: _table(s, settings) for s in workbook.worksheets if s.sheet_state == "visible"}
        with_text = [title for title, (names, _) in tables.items() if names_text(names, settings)]
        for title in with_text or sorted(tables, key=lambda t: header_score(tables[t][0], settings), reverse=True)[:1]:
            names, rows = tables[title]
            name = f"{file}[{title}]" if len(with_text) > 1 else file
            for number, row in rows:
                yield Record(name, number, dict(zip(names, chain(row, [None] * len(names)), strict=False)))
    except (KeyError, SyntaxError, IndexError, TypeError) as error:
        raise UserError(f"cannot read {file}: it is not a whole xlsx workbook ({error})") from error
