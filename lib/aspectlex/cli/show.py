"""`show`: the topics, what is said within one or about a feature, the rivals, and why a pair has its polarity."""

import difflib
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from aspectlex.base.errors import UserError
from aspectlex.base.terminal import printable
from aspectlex.cli.arguments import add_common
from aspectlex.cli.filters import add_filters, typed_filters
from aspectlex.outputs.filters import Filters
from aspectlex.outputs.lookup import chosen_column, resolved
from aspectlex.outputs.query import Query
from aspectlex.outputs.terminal.features import about_feature, about_pair, main_features, spellings
from aspectlex.outputs.terminal.lines import breakdown
from aspectlex.outputs.terminal.rivals import about_rivals
from aspectlex.outputs.terminal.topics import all_topics, one_topic
from aspectlex.store.runs import Run
from aspectlex.text.forms import plain_form

_FEATURES_SHOWN = 30


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "run")
    parser.add_argument("feature", nargs="?", metavar="FEATURE")
    parser.add_argument("opinion", nargs="?", metavar="OPINION")
    add_filters(parser, "only reviews with this value. With no value, break down by the column, `product` or `period`")


def _overview(query: Query, filters: Filters, columns: Sequence[str]) -> Iterator[str]:
    if not (features := main_features(query, filters)[:_FEATURES_SHOWN]) and not query.counts(filters):
        raise UserError("no mention passes these filters")
    yield from all_topics(query, filters, columns) if query.has_topics else ["The next refresh finds this run's topics"]
    listed = ", ".join(f"{row['feature']} ({row['reviews']:,})" for row in features)
    yield f"The features that most reviews judge: {listed or 'none'}"


def _topic(query: Query, filters: Filters, columns: Sequence[str], out: str) -> Iterator[str]:
    if not (lines := list(one_topic(query, filters, columns))):
        raise UserError("no mention passes these filters")
    yield from lines
    yield f"Every review: aspectlex export {shlex.quote(out)} --table reviews {filters.arguments()} --to reviews.xlsx"


def _rivals(query: Query, filters: Filters, columns: Sequence[str]) -> list[str]:
    if not (lines := list(about_rivals(query, filters))):
        raise UserError("no review that passes these filters judges another product")
    return lines + [line for column in columns for line in breakdown(query, filters, column)]


def _feature(query: Query, filters: Filters, columns: Sequence[str], typed: str, opinion: str | None) -> list[str]:
    about = replace(filters, features=spellings(query, typed, filters.domain), opinion=opinion and plain_form(opinion))
    if lines := list(about_pair(query, about) if opinion else about_feature(query, about, columns)):
        return lines
    if opinion and query.counts(replace(about, opinion=None)):
        raise UserError(f"the lexicon has no pair ({typed}, {opinion}), nor any other of that feature")
    names, form = [row["feature"] for row in main_features(query, filters)], about.features[0]
    close = [name for name in names if form in name][:5] or difflib.get_close_matches(form, names)
    topics = [row["topic"] for row in query.counts(filters, ["topic"]) if form in plain_form(row["topic"] or "")]
    close += [f"--topic {shlex.quote(topic)}" for topic in topics[:2]]
    reviews = "review" if filters == Filters(filters.domain) else "review that passes these filters"
    raise UserError(f"no {reviews} judges {typed!r}" + (f". Try {', '.join(close)}" if close else ""))


def run(args: Namespace) -> None:
    query = Query(Run(args.run))
    typed, by = typed_filters(args)
    filters, columns = resolved(query, typed), [chosen_column(query, name) for name in by]
    if args.feature:
        lines = _feature(query, filters, columns, args.feature, args.opinion)
    elif filters.rivals:
        lines = _rivals(query, filters, columns)
    elif filters.topic or filters.point:
        lines = list(_topic(query, filters, columns, args.run))
    else:
        lines = list(_overview(query, filters, columns))
    print("\n".join(map(printable, lines)).rstrip())
