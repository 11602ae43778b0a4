"""`refresh`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from aspectlex.base.errors import UserError
from aspectlex.base.locations import LocalFiles, absolute, files_under, is_local
from aspectlex.base.passwords import without_passwords
from aspectlex.base.schemas import STAGES
from aspectlex.base.settings import load_settings
from aspectlex.base.terminal import printable
from aspectlex.cli.arguments import SPARK, add_common
from aspectlex.cli.session import session_for, spark_settings
from aspectlex.cli.summary import Summary
from aspectlex.spark.session import start_java

if TYPE_CHECKING:
    from aspectlex.store.draft import Draft

_LEXICONS_SHOWN = 10
_LONG_JOB_BYTES = 150 << 20


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, f"--products --config --set {SPARK}")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, globs, table:NAME or a jdbc: URL")
    parser.add_argument("--out", required=True, metavar="DIR", help="where runs are kept")
    parser.add_argument("--append", action="store_true", help="add or replace reviews by id, and keep the others")
    parser.add_argument("--lexicon", metavar="DIR", help="apply this run's lexicon in place of learning one")
    parser.add_argument("--overrides", metavar="FILE", help="an analyst's corrections, as TOML")
    for kept in ("overrides", "products"):
        parser.add_argument(f"--no-{kept}", action="store_true", help=f"clear the {kept} that the store keeps")
    parser.add_argument("--topics", metavar="FILE", help="an analyst's topics, as TOML; see `aspectlex topics`")
    parser.add_argument("--fresh-topics", action="store_true", help="find topics afresh, in place of the kept ones")
    parser.add_argument("--by", action="append", default=[], metavar="COLUMN", help="count topics by this column too")
    parser.add_argument("--force", action="store_true", help="publish even if the input or the lexicon collapsed")
    parser.add_argument("--publish", metavar="DATABASE", help="also publish the tables in Spark's catalog")
    parser.add_argument("--summary", metavar="FILE.json", help="write the outcome here, also of a failure")
    parser.add_argument("--stage", choices=STAGES, help="run only this stage")


def _outcome(draft: Draft, args: Namespace) -> Iterator[str]:
    from aspectlex.reading.account import listing
    from aspectlex.store.layout import REPORT

    counts, lexicons = draft.state.counts, draft.state.lexicons
    if args.stage in (None, "parse"):
        if args.append:
            yield f"Added {counts.added:,} reviews, replaced {counts.replaced:,} and deleted {counts.deleted:,}"
        yield f"Parsed {counts.parsed:,} of the corpus's {counts.corpus:,} reviews"
    if args.stage in (None, "learn"):
        if counts.copies:
            yield f"Copies of other reviews, which do not count in the lexicon: {counts.copies:,}"
        for lexicon in lexicons[:_LEXICONS_SHOWN]:
            name, pairs = f"{lexicon.language}/{lexicon.domain}", listing(lexicon.pairs)
            yield f"Lexicon {name}: {pairs} pairs for {lexicon.reviews:,} reviews; {lexicon.topics} topics"
        if len(lexicons) > _LEXICONS_SHOWN:
            yield f"and {len(lexicons) - _LEXICONS_SHOWN:,} smaller lexicons"
        if stopped := sum(not lexicon.solver["converged"] for lexicon in lexicons if lexicon.solver):
            yield f"The solver stopped at solver.max_iterations, unconverged, on {stopped} of {len(lexicons)} lexicons"
        if new := [change.topic for change in draft.state.topic_changes if change.change == "new"]:
            yield printable(f"New topics: {'; '.join(new)}")
    if args.stage in (None, "publish"):
        yield f"Mentions that fit no topic: {counts.mentions_with_no_topic / max(counts.mentions, 1):.1%}"
        yield f"Aligned {counts.mentions:,} mentions. Run {draft.name} is now current in {args.out}"
        yield f"Report: {draft.location}/{REPORT}"
    else:
        yield f"Run {draft.name} has finished its {args.stage} stage"


def _may_be_long(inputs: list[str]) -> bool:
    """What is not a local file cannot be measured before Spark starts."""
    local = LocalFiles()
    with suppress(OSError):  # the reader will say what is wrong
        found = [local.matches(absolute(name)) if is_local(absolute(name)) else [] for name in inputs]
        sizes = (entry.size for matches in found for match in matches for entry in files_under(local, match))
        return not all(found) or sum(sizes) >= _LONG_JOB_BYTES
    return False


def _refresh(args: Namespace, begun: Callable[[Draft], None]) -> None:
    for kept in ("overrides", "products"):
        if getattr(args, kept) and getattr(args, f"no_{kept}"):
            raise UserError(f"give --{kept} or --no-{kept}, not both")
    # The JVM starts while Python imports the rest.
    started = start_java(args.master, spark_settings(args), _may_be_long(args.inputs))
    from aspectlex.lexicon.overrides import Overrides, read_overrides
    from aspectlex.reading.products import read_products
    from aspectlex.refresh.job import Request
    from aspectlex.refresh.kept import frozen_run
    from aspectlex.refresh.pipeline import check_request, refresh
    from aspectlex.spark.hadoop import qualified
    from aspectlex.spark.sources import CATALOG_PREFIX
    from aspectlex.topics.frame import read_frame

    started.result()
    with session_for(args, bool(args.publish) or any(name.startswith(CATALOG_PREFIX) for name in args.inputs)) as spark:
        frozen = frozen_run(qualified(spark, args.lexicon), qualified(spark, args.out)) if args.lexicon else None
        settings = load_settings(args.config, args.set, frozen.inherited_settings() if frozen else None).cut_by(args.by)
        request = Request(
            args.inputs,
            args.out,
            settings,
            read_products(args.products, settings.input) if args.products or args.no_products else None,
            read_overrides(args.overrides) if args.overrides else Overrides() if args.no_overrides else None,
            frozen,
            read_frame(args.topics) if args.topics else None,
            args.fresh_topics,
            append=args.append,
            force=args.force,
            database=args.publish,
            other_files=list(filter(None, (args.products, args.overrides, args.config))),
            stages=[args.stage] if args.stage else STAGES,
            tell=partial(print, flush=True),
        )
        check_request(request)
        draft = refresh(spark, request, begun)
    print(without_passwords("\n".join(_outcome(draft, args))))


def run(args: Namespace) -> None:
    with Summary(args.summary, "published" if args.stage in (None, "publish") else "staged") as summary:
        _refresh(args, summary.follow)
