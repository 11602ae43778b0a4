"""`forget`."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from aspectlex.base.errors import UserError
from aspectlex.base.locations import explained, read_bytes
from aspectlex.base.progress import Progress
from aspectlex.base.terminal import printable
from aspectlex.cli.arguments import RUN, SPARK, add_common
from aspectlex.cli.rollback import open_store
from aspectlex.cli.session import session_for
from aspectlex.reading.values import read_id
from aspectlex.refresh.forget import forget
from aspectlex.store.folder import Store

_UNMATCHED_SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="DIR", help=RUN)
    for kind in ("user", "review"):
        parser.add_argument(f"--{kind}", action="append", default=[], metavar="ID", help=f"a {kind} to erase")
        parser.add_argument(
            f"--{kind}s-from", action="append", default=[], metavar="FILE", help=f"{kind} ids in UTF-8, one to a line"
        )
    add_common(parser, SPARK)


def _lines(location: str) -> list[str]:
    with explained(f"cannot read {location}"):
        content = read_bytes(location)
    try:
        return content.decode("utf-8-sig").splitlines()
    except UnicodeError as error:
        raise UserError(f"{location} is not in UTF-8") from error


def _ids(given: list[str], files: list[str]) -> list[str]:
    """Spelt as the reader spells them."""
    written = [*given, *(line for location in files for line in _lines(location))]
    try:
        return list(dict.fromkeys(filter(None, map(read_id, written))))
    except ValueError as error:
        raise UserError("an id looks like 1.11111E+11, as Excel rounds long ones: give it in full") from error


def run(args: Namespace) -> None:
    with ExitStack() as stack:
        store = open_store(args, stack)
        users, reviews = _ids(args.user, args.users_from), _ids(args.review, args.reviews_from)
        if not users and not reviews:
            raise UserError("no id was given: use --user, --review, --users-from or --reviews-from")
        latest = store.latest_readable()
        spark = stack.enter_context(session_for(args, metastore=bool(latest and latest.database)))
        with Store.locked(store.out, store.lock_seconds()) as locked, Progress().step("forget"):
            erased = forget(spark, locked, users, reviews)
    print(f"Erased {erased.reviews:,} reviews from {erased.runs:,} runs. Later inputs cannot bring them back")
    if erased.unmatched:
        shown = ", ".join(erased.unmatched[:_UNMATCHED_SHOWN])
        print(printable(f"{len(erased.unmatched):,} ids matched no stored review, and are kept out too: {shown}"))
