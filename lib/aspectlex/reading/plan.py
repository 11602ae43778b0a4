"""How each file is to be read. It is decided once, from the whole input, so no order or split of rows can change it."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from aspectlex.base.conventions import Conventions
from aspectlex.base.errors import UserError
from aspectlex.base.passwords import redacted
from aspectlex.base.settings import InputSettings
from aspectlex.reading import values
from aspectlex.reading.columns import TEXT_FIELDS, Findings, could_be_text, given_columns, named_fields, unclaimed
from aspectlex.reading.names import plain_name
from aspectlex.reading.prose import Content, findings_of
from aspectlex.reading.survey import FileSurvey, Survey

_RATINGS_THAT_SHOW_A_SCALE = 30


class FilePlan(NamedTuple):
    findings: Findings = Findings()
    rating_scale: float = values.USUAL_SCALE
    day_first: bool | None = None


@dataclass
class Plan:
    files: dict[str, FilePlan] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    """Of every column of the input."""
    conventions: Conventions = field(default_factory=Conventions)
    """What the next appended night starts from."""
    appends: bool = False
    lacks_ids: bool = False
    """Whether any row has no id of its own."""
    groupings: list[str] = field(default_factory=list)
    """The spare columns that reviews could be counted by."""

    def check_kept_columns(self, settings: InputSettings) -> None:
        """A night may lack one: it may hold nothing but ids."""
        known = {plain_name(name): name for name in self.names}
        for name in settings.keep_columns if self.names and not self.appends else []:
            if plain_name(name) not in known:
                close = difflib.get_close_matches(plain_name(name), known, n=1)
                hint = f"did you mean {known[close[0]]!r}?" if close else f"it has {_listed(self.names)}"
                raise UserError(f"setting input.keep_columns: the input has no column {name!r}: {hint}")


def _listed(names: Iterable[str]) -> str:
    return " ".join(", ".join(names)[:300].split())


def _check_file(name: str, file: FileSurvey, findings: Findings, settings: InputSettings, appends: bool) -> None:
    if (example := file.first_malformed) and 2 * file.malformed > file.rows:
        raise UserError(
            f"{file.malformed:,} of the file's {file.rows:,} rows are malformed. {example.source}: {example.cause}: "
            f"{' '.join(example.raw[:200].split())}"
        )
    names = list(file.names)
    is_named = "text" not in settings.columns and any(map(could_be_text, unclaimed(names, settings)))
    if not names or is_named or findings.texts or any(given_columns(text, names, settings) for text in TEXT_FIELDS):
        return
    fields = named_fields(names, settings)
    bare = {fields.get("review_id"), fields.get("date"), *file.from_folders}
    if not (appends and "review_id" in fields and bare.issuperset(names)):
        raise UserError(
            f"{redacted(name)} has no text column among {_listed(names)}: name it with --set input.columns.text=NAME"
        )


def _rating_scales(files: dict[str, FileSurvey], earlier: Conventions) -> dict[str, float]:
    """An input's files with the same columns are one source. One with few ratings goes by those with its column."""
    sources: dict[tuple, Counter[float]] = defaultdict(Counter)
    columns: dict[str, Counter[float]] = defaultdict(Counter)
    for file in files.values():
        sources[file.origin, frozenset(file.names)].update(file.ratings)
        columns[file.rating_column].update(file.ratings)
    scales = {}
    for name, file in files.items():
        own = sources[file.origin, frozenset(file.names)]
        scale: float = values.rating_scale(own)
        if scale == values.USUAL_SCALE and own.total() < _RATINGS_THAT_SHOW_A_SCALE:
            scale = values.rating_scale(columns[file.rating_column])
        kept = earlier.rating_scales.get(plain_name(file.rating_column))
        # A night of low ratings looks like a smaller scale, and one of few shows nothing.
        outgrows = kept is not None and own.total() >= _RATINGS_THAT_SHOW_A_SCALE and values.mostly_above(own, kept)
        scales[name] = scale if kept is None or outgrows else kept
    return scales


def _day_orders(files: dict[str, FileSurvey], earlier: Conventions) -> dict[str, bool | None]:
    """A file's own dates decide, then those of the other files, then those of earlier nights."""
    columns: dict[str, set[bool]] = defaultdict(set)
    for file in files.values():
        columns[file.date_column] |= file.day_orders
    orders = {}
    for name, file in files.items():
        shown, kept = file.day_orders or columns[file.date_column], earlier.day_first.get(plain_name(file.date_column))
        orders[name] = kept if not shown else min(shown) if len(shown) == 1 else None
    return orders


def _agreed[Value](decisions: Iterable[tuple[str, Value | None]]) -> dict[str, Value]:
    """By column, the decision on which all its files agree."""
    by_column: dict[str, set[Value]] = defaultdict(set)
    for column, decision in decisions:
        if column and decision is not None:
            by_column[plain_name(column)].add(decision)
    return {column: found.pop() for column, found in sorted(by_column.items()) if len(found) == 1}


def _conventions(survey: Survey, plans: dict[str, FilePlan], earlier: Conventions) -> Conventions:
    pairs = [(survey.files[name], plan) for name, plan in plans.items()]
    return Conventions(
        rating_scales=earlier.rating_scales
        | _agreed((file.rating_column, plan.rating_scale) for file, plan in pairs if file.ratings),
        day_first=earlier.day_first | _agreed((file.date_column, plan.day_first) for file, plan in pairs),
        texts=sorted({*earlier.texts, *(name for plan in plans.values() for name in plan.findings.texts)}),
        headlines=sorted({*earlier.headlines, *(name for plan in plans.values() for name in plan.findings.headlines)}),
    )


def _groupings(survey: Survey) -> list[str]:
    contents: dict[str, Content] = defaultdict(Content)
    for columns in survey.contents.values():
        for name, content in columns.items():
            contents[name] += content
    return sorted(name for name, content in contents.items() if content.sorts_into_groups)


def plan_of(survey: Survey, settings: InputSettings, stored: Conventions | None = None) -> Plan:
    """`stored` is given for an appended night. A file that would be misread is refused."""
    earlier, appends, plans = stored or Conventions(), stored is not None, {}
    scales, orders = _rating_scales(survey.files, earlier), _day_orders(survey.files, earlier)

    @cache
    def findings(origin: str, names: tuple[str, ...]) -> Findings:
        return findings_of(names, survey.contents.get(origin, {}), settings, earlier.texts, earlier.headlines)

    for name, file in sorted(survey.files.items()):
        found = findings(file.origin, tuple(file.names))
        _check_file(name, file, found, settings, appends)
        day_first = orders[name] if settings.day_first is None else settings.day_first
        plans[name] = FilePlan(found, settings.rating_scale or scales[name], day_first)
    names = list({name: None for file in survey.files.values() for name in file.names})
    lacks_ids = any(file.lacks_ids for file in survey.files.values())
    return Plan(plans, names, _conventions(survey, plans, earlier), appends, lacks_ids, _groupings(survey))
