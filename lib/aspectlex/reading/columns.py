"""Which column holds what: by the user's settings, then by name, then by what the columns were found to hold."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aspectlex.base.errors import UserError
from aspectlex.base.settings import InputSettings
from aspectlex.reading import names as n
from aspectlex.reading.names import RARER_NAMES, USUAL_NAMES, is_named, mentions, plain_name
from aspectlex.text.parts import CONS, NO_SIDE, PROS

TEXT_FIELDS = ("text", "pros", "cons")
FIELDS = (*TEXT_FIELDS, *USUAL_NAMES)
_OF_OTHER_TABLES = {"name", "aliases", "parent", "feature", "opinion", "polarity"}


class Findings(NamedTuple):
    """What the content of a file's columns adds to their names. See `prose`."""

    texts: tuple[str, ...] = ()
    """Read as text, beside any that has a usual name for it."""
    headlines: tuple[str, ...] = ()
    """Named like the text, but the title."""
    wordless: tuple[str, ...] = ()
    """Named like the text, but numbers or flags."""
    left_out: tuple[str, ...] = ()
    """Free text that is not read."""


class Mapping(NamedTuple):
    columns: dict[str, str]
    """The column of each field that has one, with `domain` and the kept columns. `text` is the main text's."""
    texts: dict[str, int]
    """Every text column, with its side."""

    @property
    def in_use(self) -> list[str]:
        return list(dict.fromkeys([*self.texts, *self.columns.values()]))

    def __str__(self) -> str:
        sides = {PROS: " (pros)", CONS: " (cons)", NO_SIDE: ""}
        texts = " + ".join(name + sides[side] for name, side in self.texts.items())
        shown = ({"text": texts} if texts else {}) | {f: name for f, name in self.columns.items() if f != "text"}
        return ", ".join(field if field == name else f"{field} ← {name}" for field, name in shown.items())


def could_be_text(name: str) -> bool:
    return is_named(n.TEXT, name)


def names_text(names: Sequence[str], settings: InputSettings) -> bool:
    """Whether the names alone show that a table holds reviews."""
    if "text" in settings.columns:
        return bool(given_columns("text", names, settings))
    sides = [any(is_named(side, name) for name in names) for side in (n.PROS, n.CONS)]
    return all(sides) or any(could_be_text(name) or is_named(n.BODY, name) for name in names)


def _wanted(field: str, settings: InputSettings) -> list[str]:
    wanted = settings.columns.get(field, [])
    return [wanted] if isinstance(wanted, str) else wanted


def _all_wanted(settings: InputSettings) -> set[str]:
    return {plain_name(name) for field in settings.columns for name in _wanted(field, settings)}


def given_columns(field: str, names: Sequence[str], settings: InputSettings) -> list[str]:
    """Those that the user named for the field. An exact spelling rules out the others."""
    return [
        name
        for wanted in filter(None, _wanted(field, settings))
        for name in ([wanted] if wanted in names else names)
        if plain_name(name) == plain_name(wanted)
    ]


def known_names(names: Iterable[str], settings: InputSettings) -> int:
    """How many fields these names would give. The row that gives most is a file's header."""
    plain = {plain_name(name) for name in names if 0 < len(name) < 100} - {""}
    others = map(plain_name, [*settings.keep_columns, settings.domain_column or ""])
    given = _OF_OTHER_TABLES.union(others, _all_wanted(settings))
    usual = (any(p.fullmatch(name) for p in patterns for name in plain) for patterns in USUAL_NAMES.values())
    return len(plain & given) + sum(usual) + names_text(list(plain), InputSettings())


def _fits_beside(field: str, name: str, found: dict[str, str]) -> bool:
    """Of a rarer name. Beside a product's id, `company` is its maker; beside no item, `parent_id` is a thread's."""
    item = found.get("item_id") or found.get("item_name")
    if field == "parent_id":
        return item is not None
    if field in ("item_id", "item_name") and item:
        return plain_name(name)[:2] == plain_name(item)[:2]
    return field not in ("item_id", "item_name") or "parent_id" not in found


def named_fields(names: Sequence[str], settings: InputSettings) -> dict[str, str]:
    """The column of each field but the text."""
    found = {field: given[0] for field in USUAL_NAMES if (given := given_columns(field, names, settings))}
    taken = _all_wanted(settings)
    # Where the review's columns are `reviews.text` and the like, a bare `id` is the product's.
    if any(name.lower().startswith("reviews.") for name in names):
        if "id" in names and "item_id" not in settings.columns:
            found["item_id"] = "id"
        taken.add("id")
    free = [name for name in names if plain_name(name) not in taken]
    for table in (USUAL_NAMES, RARER_NAMES):
        for field in (field for field in table if field not in found and field not in settings.columns):
            matches = (name for pattern in table[field] for name in free if is_named(pattern, name))
            if fitting := [name for name in matches if table is USUAL_NAMES or _fits_beside(field, name, found)]:
                found[field] = fitting[0]
    return {field: found[field] for field in USUAL_NAMES if field in found}


def unclaimed(names: Sequence[str], settings: InputSettings) -> list[str]:
    """The columns that neither a setting nor a field's name accounts for. The text is among them."""
    taken = _all_wanted(settings).union(map(plain_name, named_fields(names, settings).values()))
    return [name for name in names if plain_name(name) not in taken]


def side_of(name: str) -> int:
    is_question = is_named(n.ANSWER, name)
    if is_named(n.CONS, name) or (is_question and mentions(n.ASKS_FOR_CONS, name)):
        asks_both = "dislike" in plain_name(name) and plain_name(name).count("like") > 1
        return NO_SIDE if asks_both else CONS
    return PROS if is_named(n.PROS, name) or (is_question and mentions(n.ASKS_FOR_PROS, name)) else NO_SIDE


def _main_texts(names: Sequence[str], settings: InputSettings, findings: Findings, source: str) -> list[str]:
    if "text" in settings.columns:
        found, most = given_columns("text", names, settings), len(_wanted("text", settings))
    else:
        ruled_out = {*findings.headlines, *findings.wordless}
        found, most = [name for name in unclaimed(names, settings) if could_be_text(name) and name not in ruled_out], 1
    if len(found) > most:
        raise UserError(
            f"{source}: the text could be in {' or '.join(repr(name.strip()) for name in found)}: choose one with "
            """--set input.columns.text=NAME, or several with --set 'input.columns.text=["NAME", "NAME"]'"""
        )
    return found


def mapping_of(names: Sequence[str], settings: InputSettings, source: str, findings: Findings | None = None) -> Mapping:
    findings = findings or Findings()
    main, columns = _main_texts(names, settings, findings, source), named_fields(names, settings)
    if headlines := [name for name in findings.headlines if name in names]:
        columns = {"title": headlines[0]} | columns
    texts = {name: side_of(name) for name in [*main, *findings.texts] if name in names}
    for field, side in (("pros", PROS), ("cons", CONS)):
        texts |= dict.fromkeys(given_columns(field, names, settings), side)
    lone = main if main else [name for name in findings.texts if name in names and len(findings.texts) == 1]
    if len(lone) == 1 and texts[lone[0]] == NO_SIDE:
        columns = {"text": lone[0]} | columns
    by_plain_name = {plain_name(name): name for name in reversed(names) if plain_name(name)}
    others = {"domain": settings.domain_column or ""} | {name: name for name in settings.keep_columns}
    for field, name in others.items():
        if plain_name(name) in by_plain_name:
            columns[field] = by_plain_name[plain_name(name)]
    # Sorted, so that the order of a file's columns changes no review.
    order = sorted(
        texts,
        key=lambda name: (name != columns.get("text"), (PROS, CONS, NO_SIDE).index(texts[name]), plain_name(name)),
    )
    return Mapping(columns, {name: texts[name] for name in order})
