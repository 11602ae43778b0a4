"""The filters that `show` and `export` share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from calendar import monthrange
from datetime import date
from functools import partial

from aspectlex.base.errors import UserError
from aspectlex.base.schemas import POLARITY_OF_SIGN
from aspectlex.cli.arguments import add_common
from aspectlex.outputs.filters import Filters


def _day(text: str, is_last: bool) -> date:
    """A year or a month stands for its first day, or its last."""
    try:
        year, *rest = map(int, text.split("-", 2))
        month = rest[0] if rest else 12 if is_last else 1
        last_day = monthrange(year, month)[1]
        return date(year, month, rest[1] if len(rest) > 1 else last_day if is_last else 1)
    except (ValueError, OverflowError) as error:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2025-03-31, 2025-03 or 2025") from error


def add_filters(parser: ArgumentParser, by_help: str) -> None:
    add_common(parser, "--domain")
    add = parser.add_argument_group("filters").add_argument
    add("--language", metavar="CODE", help="only reviews in this language")
    add("--topic", metavar="NAME", help="a topic, or part of its name")
    add("--point", metavar="NAME", help="a point, or part of its name")
    add("--product", action="append", default=[], metavar="NAME", help="a product's id, or part of its name")
    add("--polarity", choices=POLARITY_OF_SIGN)
    add("--requests", action="store_true", help="only mentions that ask for something")
    add("--rivals", action="store_true", help="mentions about other products, in place of those about the one reviewed")
    add("--rival", action="append", default=[], metavar="NAME", help="the same, for a rival's id or part of its name")
    add("--since", type=partial(_day, is_last=False), metavar="DATE", help="the first day, month or year")
    add("--until", type=partial(_day, is_last=True), metavar="DATE", help="the last day, month or year")
    add("--by", action="append", default=[], metavar="COLUMN=VALUE", help=by_help)


def typed_filters(args: Namespace) -> tuple[Filters, list[str]]:
    """With the `--by` columns that were given no value."""
    parts = [text.partition("=") for text in args.by]
    values = {column: value for column, equals, value in parts if equals}
    if len(values) < sum(bool(equals) for _, equals, _ in parts):
        raise UserError("--by takes one value for a column")
    filters = Filters(
        domain=args.domain,
        language=args.language,
        products=tuple(args.product),
        since=args.since,
        until=args.until,
        values=values,
        topic=args.topic,
        point=args.point,
        polarity=args.polarity,
        requests=args.requests,
        rivals=args.rivals or bool(args.rival),
        rival_ids=tuple(args.rival),
    )
    return filters, [column for column, equals, _ in parts if not equals]
