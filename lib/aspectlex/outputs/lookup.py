"""From what a user typed to the names that a run holds. A name that fits nothing is refused, with those that exist."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from aspectlex.base.cuts import PERIOD, PRODUCT, column_name
from aspectlex.base.errors import UserError
from aspectlex.base.schemas import REVIEW_KEYS, published
from aspectlex.outputs.filters import NONE, Filters
from aspectlex.outputs.query import Query
from aspectlex.text.forms import plain_form

_LISTED = 30


def _listing(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:_LISTED])) + (f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED))


def chosen_name(kind: str, typed: str, known: Iterable[str | None], by_part: bool = False) -> str:
    """The name as typed, or in another case; `by_part`, also the only one that holds what was typed."""
    names, plain = [name or NONE for name in dict.fromkeys(known)], plain_form(typed)
    if typed in names:
        return typed
    found = [name for name in names if plain_form(name) in (plain, f"{plain}.0")]
    found = found or [name for name in names if by_part and plain in plain_form(name)]
    if len(found) == 1:
        return found[0]
    if found:
        raise UserError(f"the {kind} {typed!r} could be {_listing(found)}")
    close = difflib.get_close_matches(typed, names) if len(names) > _LISTED else []
    known_names = list(dict.fromkeys([*close, *names]))
    raise UserError(f"the run has no {kind} {typed!r}" + f": it has {_listing(known_names)}" * bool(known_names))


def chosen_column(query: Query, typed: str) -> str:
    """A column that reviews can be cut by."""
    kept = [name for name in query.run.schema("reviews").names if name not in published("reviews").names]
    known = [PRODUCT, PERIOD, *query.cuts.by, *kept]
    for name in (*known, *REVIEW_KEYS.names):
        if column_name(name) == column_name(typed):
            return name
    raise UserError(
        f"the run cannot be cut by {typed!r}: it has {_listing(list(dict.fromkeys(known)))}. "
        "A refresh with --by adds a column"
    )


def _products(query: Query, typed: Sequence[str]) -> tuple[str, ...]:
    """By id, by name, or else all those with it in their name."""
    names = {row["product_id"] or NONE: row["product"] or "" for row in query.totals(by=[PRODUCT])}
    parents = dict(zip(*(query.items[name].to_pylist() for name in ("item_id", "product_id")), strict=True))
    chosen: list[str] = []
    for text in typed:
        plain, exact = plain_form(text), parents.get(text, text)
        found = [exact] if exact in names else [id for id in names if plain in (plain_form(id), plain_form(names[id]))]
        found = found or [id for id in names if plain in plain_form(names[id] or id)]
        if not found:
            known = _listing([name or id for id, name in names.items()][:10])
            raise UserError(f"the run has no product like {text!r}: the most reviewed are {known}")
        chosen += found
    return tuple(dict.fromkeys(chosen))


def _rivals(query: Query, typed: Sequence[str]) -> tuple[str, ...]:
    """By id, or else all those with it in their name."""
    rows = sorted(query.counts(Filters(rivals=True), ["object_id", "object"]), key=lambda row: -row["reviews"])
    names = {row["object_id"]: row["object"] or row["object_id"] for row in rows}
    chosen: list[str] = []
    for text in typed:
        found = [text] if text in names else [id for id in names if plain_form(text) in plain_form(names[id])]
        if not found:
            known = f": the most judged are {_listing(list(names.values())[:10])}" * bool(names)
            raise UserError(f"the run has no rival like {text!r}{known}")
        chosen += found
    return tuple(dict.fromkeys(chosen))


def resolved(query: Query, typed: Filters) -> Filters:
    found = typed
    keys = [lexicon.key for lexicon in query.run.state.lexicons] or list(
        query.run.model.lexicons
    )  # a saved one lists none
    if typed.domain is not None:
        found = replace(found, domain=chosen_name("domain", typed.domain, (domain for _, domain in keys)))
    if typed.language is not None:
        found = replace(found, language=chosen_name("language", typed.language, (code for code, _ in keys)))
    if typed.since and typed.until and typed.since > typed.until:
        raise UserError(f"--since {typed.since} is after --until {typed.until}")
    values = {}
    for name, value in typed.values.items():
        if (column := chosen_column(query, name)) in (PRODUCT, PERIOD):
            raise UserError(f"--by {name} takes no value: use --product, or --since and --until")
        known = [*query.cuts.bands(column), *(row[column] for row in query.totals(by=[column]))]
        values[column] = chosen_name(column, value, known)
    found = replace(found, values=values, products=_products(query, typed.products) if typed.products else ())
    found = replace(found, rival_ids=_rivals(query, typed.rival_ids) if typed.rival_ids else ())

    if typed.topic is not None or typed.point is not None or typed.requests:
        query.check_topics()
        rows = query.counts(Filters(found.domain, found.language, rivals=found.rivals), ["topic", "point"])
        if typed.topic is not None:
            found = replace(found, topic=chosen_name("topic", typed.topic, (row["topic"] for row in rows), True))
        if typed.point is not None:
            points = (row["point"] for row in rows if found.topic in (None, row["topic"] or NONE))
            found = replace(found, point=chosen_name("point", typed.point, points, True))
    return found
