"""CSV and TSV, with any usual separator, and perhaps a title above the header."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from aspectlex.base.decoding import INVALID
from aspectlex.base.errors import UserError
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import known_names
from aspectlex.reading.records import LONGEST_LINE, TOO_LONG, Record, unreadable

ROWS_SEARCHED = 30
"""For the header."""
_SEPARATORS = ",\t;|"
_MOST_LINES_REREAD = 1000
_BRACKETED = r"\{[^{}]*\}|\[[^\[\]]*\]"

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


def header_score(cells: Sequence[str], settings: InputSettings) -> tuple[int, int]:
    """The header is the first row with the highest score."""
    filled = [cell for cell in cells if cell.strip()]
    return known_names(filled, settings), min(len(filled), 2)


def column_names(cells: Iterable[str]) -> list[str]:
    """A repeated name is padded, so that both columns are kept and still match it."""
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in map(str.strip, cells):
        repeats[name] = repeats.get(name, -1) + 1
        names[name + " " * repeats[name]] = None
    return list(names)


def find_header(lines: Sequence[str], settings: InputSettings) -> tuple[int, str, list[str]]:
    """Its place among the lines, the separator, and its cells."""
    choices = [
        (
            place,
            separator,
            next(csv.reader([line[:100_000].rstrip("\r\n")], delimiter=separator, skipinitialspace=True)),
        )
        for place, line in enumerate(lines)
        for separator in _SEPARATORS
    ]
    return max(choices, key=lambda choice: header_score(choice[2], settings))


class _Lines:
    """Lines for a CSV reader, which remembers those of the current row and can take some back."""

    def __init__(self, lines: Iterator[str], number: int) -> None:
        self._lines, self._returned = lines, deque[str]()
        self.row: list[str] = []
        self.number, self.length = number, 0

    def __iter__(self) -> _Lines:
        return self

    def __next__(self) -> str:
        self.row.append(line := self._returned.popleft() if self._returned else next(self._lines))
        self.length += len(line)
        if self.length > LONGEST_LINE:
            raise csv.Error(TOO_LONG)
        return line

    def start_row(self) -> None:
        self.number += len(self.row)
        self.row, self.length = [], 0

    def keep_first(self) -> None:
        self._returned.extendleft(reversed(self.row[1:]))
        del self.row[1:]


def _unquoted_cells(line: str, separator: str, width: int) -> list[str] | None:
    """The cells of a line whose writer quoted nothing, if they are unambiguous. JSON in a cell stays whole."""
    line = line.rstrip("\r\n")
    if separator == "\t" and line.count("\t") == width - 1:
        return line.split("\t")
    if line.startswith('"') or f'{separator}"' in line.replace('","', ""):
        return None
    if width == 1:
        return [line]
    edge = re.escape(separator)
    cells = re.findall(rf"((?:{_BRACKETED})(?={edge})|[^{edge}]*){edge}", line + separator)
    return cells if len(cells) == width else None


def _rows(file: str, lines: _Lines, separator: str, width: int) -> Iterator[tuple[list[str] | None, str]]:
    """Each row's cells, or else the cause of their lack."""
    reader = csv.reader(lines, delimiter=separator, strict=True)
    while True:
        lines.start_row()
        cells: list[str] | None
        cause = ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells, cause = None, f"{error}. A quote inside a quoted cell must be doubled"
            if len(lines.row) > _MOST_LINES_REREAD and separator != "\t":
                raise UserError(f"{file}:{lines.number}: a quote opens here and is never closed") from error
            lines.keep_first()
            if len(lines.row[0]) > LONGEST_LINE:
                yield None, TOO_LONG
                continue
        # In a TSV that quotes nothing, two stray quotes would swallow the rows between them.
        if separator == "\t" and len(lines.row) > 1 and all(line.count("\t") == width - 1 > 0 for line in lines.row):
            cells = None
            lines.keep_first()
        if cells is not None:
            if not any(map(str.strip, cells)):
                continue
            if len(cells) >= width and not any(cells[width:]) and (len(cells) == width or not _has_json(cells)):
                yield cells[:width], ""
                continue
            cause = f"{len(cells)} cells where the header has {width}"
        yield (_unquoted_cells(lines.row[0], separator, width) if len(lines.row) == 1 else None), cause


def _has_json(cells: list[str]) -> bool:
    return any(cell.startswith(("{", "[")) for cell in cells)


def delimited_records(file: str, lines: Iterator[str], settings: InputSettings) -> Iterator[Record]:
    if not (first := list(islice(lines, ROWS_SEARCHED))):
        return
    place, separator, header = find_header(first, settings)
    names, rest = column_names(header), _Lines(chain(first[place + 1 :], lines), place + 2)
    for cells, cause in _rows(file, rest, separator, len(names)):
        raw = "".join(rest.row)
        if cells is None or cells == header:
            yield unreadable(file, rest.number, raw, cause or "the header again")
        else:
            yield Record(file, rest.number, dict(zip(names, cells, strict=True)), has_invalid_bytes=INVALID in raw)
