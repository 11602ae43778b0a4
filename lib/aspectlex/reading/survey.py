"""A first pass over the input, which counts what `plan` decides by. The counts of tasks' shares add up."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from aspectlex.base.settings import InputSettings
from aspectlex.reading import values
from aspectlex.reading.columns import named_fields
from aspectlex.reading.prose import Content, columns_to_judge
from aspectlex.reading.records import TOO_LONG, Record, in_chunks

SURVEYED_FIELDS = ("review_id", "rating", "date")
_MOST_NAMES = 2000
"""Of one file. JSON rows may each have keys of their own."""


@dataclass
class FileSurvey:
    origin: str
    rows: int = 0
    malformed: int = 0
    first_malformed: Record | None = None
    names: dict[str, None] = field(default_factory=dict)
    from_folders: tuple[str, ...] = ()
    lacks_ids: bool = False
    rating_column: str = ""
    ratings: Counter[float] = field(default_factory=Counter)
    date_column: str = ""
    day_orders: set[bool] = field(default_factory=set)

    def add(self, other: FileSurvey) -> None:
        self.rows += other.rows
        self.malformed += other.malformed
        self.first_malformed = self.first_malformed or other.first_malformed
        self.names |= other.names if len(self.names) < _MOST_NAMES else {}
        self.from_folders = self.from_folders or other.from_folders
        self.lacks_ids |= other.lacks_ids
        self.rating_column = max(self.rating_column, other.rating_column)
        self.ratings.update(other.ratings)
        self.date_column = max(self.date_column, other.date_column)
        self.day_orders |= other.day_orders


@dataclass
class Survey:
    files: dict[str, FileSurvey] = field(default_factory=dict)
    contents: dict[str, dict[str, Content]] = field(default_factory=dict)
    """By origin and column."""

    def add(self, other: Survey) -> None:
        for name, file in other.files.items():
            self.files.setdefault(name, FileSurvey(file.origin)).add(file)
        for origin, columns in other.contents.items():
            own = self.contents.setdefault(origin, {})
            for name, content in columns.items():
                if name in own or len(own) < _MOST_NAMES:
                    own[name] = own.get(name, Content()) + content


def survey_of(records: Iterable[Record], settings: InputSettings) -> Survey:
    @lru_cache(maxsize=1000)
    def columns_of(names: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
        return named_fields(names, settings), columns_to_judge(names, settings)

    def of_like_rows(first: Record, names: tuple[str, ...], rows: list[dict]) -> Survey:
        fields, judged = columns_of(names)
        file = FileSurvey(first.origin, len(rows), names=dict.fromkeys(names), from_folders=first.from_folders)
        file.lacks_ids = "review_id" not in fields or not all(values.is_id(row[fields["review_id"]]) for row in rows)
        if column := fields.get("rating"):
            file.rating_column, file.ratings = column, values.bare_ratings(row[column] for row in rows)
        if column := fields.get("date"):
            file.date_column, file.day_orders = column, values.day_orders(row[column] for row in rows)
        contents = {name: Content.of([row[name] for row in rows]) for name in judged}
        return Survey({first.file: file}, {first.origin: contents})

    survey = Survey()
    for _, of_file in groupby(records, lambda record: record.file):
        for chunk in in_chunks(of_file):
            by_names: dict[tuple[str, ...], list[dict]] = defaultdict(list)
            for record in chunk:
                if record.fields is not None:
                    by_names[tuple(record.fields)].append(record.fields)
                else:
                    is_malformed = record.cause != TOO_LONG
                    file = FileSurvey(record.origin, is_malformed, is_malformed, record if is_malformed else None)
                    survey.add(Survey({record.file: file}))
            for names, rows in by_names.items():
                survey.add(of_like_rows(chunk[0], names, rows))
    return survey
