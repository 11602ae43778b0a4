"""`export`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import closing

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.errors import UserError
from aspectlex.base.progress import Progress
from aspectlex.base.schemas import TABLES
from aspectlex.base.writing import write_lines, write_table
from aspectlex.cli.arguments import add_common
from aspectlex.cli.filters import add_filters, typed_filters
from aspectlex.outputs.filters import Filters
from aspectlex.outputs.lookup import resolved
from aspectlex.outputs.query import Query
from aspectlex.store.layout import CORPUS
from aspectlex.store.runs import Run

_FORMATS = ("workbook", "sentires-lexicon", "sentires-input", "sentires-profile", "sentires-guide", "peter", "cornac")


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "run --products --config --set")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--table", choices=TABLES)
    what.add_argument("--format", choices=_FORMATS, help="(default: workbook)")
    parser.add_argument("--to", required=True, metavar="PATH", help="for a table: .jsonl, .csv, .parquet or .xlsx")
    parser.add_argument("--reviews", nargs="+", metavar="INPUT", help="export these reviews in place of the run's own")
    for who in ("user", "item"):
        parser.add_argument(f"--min-{who}-reviews", type=int, default=1, metavar="N", help=f"drop {who}s with fewer")
    add_filters(parser, "only reviews with this value in a column that the refresh was given as --by")


def _in_domain(rows: pa.RecordBatch, domain: str | None) -> pa.RecordBatch:
    return rows.filter(pc.equal(rows["domain"], domain)) if domain else rows


def _table(query: Query, filters: Filters, args: Namespace) -> str:
    count, is_filtered = 0, filters != Filters(filters.domain)
    schema = query.schema(args.table) if is_filtered else query.run.schema(args.table)

    def counted(rows: pa.RecordBatch) -> pa.RecordBatch:
        nonlocal count
        count += len(rows := _in_domain(rows, args.domain if "domain" in schema.names else None))
        return rows

    write_table(
        args.to, schema, map(counted, query.rows(args.table, filters) if is_filtered else query.run.batches(args.table))
    )
    return f"Wrote {count:,} rows to {args.to}"


def _workbook(query: Query, filters: Filters, args: Namespace) -> str:
    from aspectlex.outputs.exports.workbook import sheets, write_workbook

    if not args.to.lower().endswith(".xlsx"):
        raise UserError(f"the workbook's name must end in .xlsx. For {args.to}, choose a --table or a --format")
    query.check_topics()
    if not query.counts(filters):
        raise UserError("no mention passes these filters")
    write_workbook(args.to, contents := sheets(query, filters))
    return f"Wrote {args.to}, with the sheets {', '.join(sheet.title for sheet in contents)}"


def _sentires_lexicon(run: Run, args: Namespace) -> str:
    from aspectlex.applying.annotate import choose_domain
    from aspectlex.outputs.exports.formats import sentires_lexicon

    if (domain := choose_domain(run.model, args.domain)) is None:
        raise UserError("the run has several domains: choose one with --domain")
    orders = Counter[tuple[str, str, bool]]()
    for batch in run.batches("mentions", ["domain", "feature", "opinion", "derived", "feature_span", "opinion_span"]):
        rows = _in_domain(batch.filter(pc.invert(batch["derived"])), domain)
        first = pc.less(*(pc.list_element(rows[span], 0) for span in ("feature_span", "opinion_span")))
        orders.update(zip(rows["feature"].to_pylist(), rows["opinion"].to_pylist(), first.to_pylist(), strict=True))
    batches = run.batches("lexicon", ["domain", "feature", "opinion", "polarity"])
    entries = [entry for batch in batches for entry in _in_domain(batch, domain).to_pylist()]
    write_lines(args.to, lines := list(sentires_lexicon(entries, orders)))
    return f"Wrote {len(lines):,} pairs to {args.to}. Dropped {len(entries) - len(lines):,} neutral ones"


def _reviews(run: Run, args: Namespace) -> str:
    from aspectlex.applying.annotate import Annotator
    from aspectlex.base.settings import load_settings
    from aspectlex.outputs.exports.formats import FORMATS
    from aspectlex.outputs.exports.spool import Spool, own_opinions
    from aspectlex.reading.account import listing
    from aspectlex.reading.local import LocalReviews
    from aspectlex.reading.products import products_named_by, read_products
    from aspectlex.text.parses import PARSE_SCHEMA
    from aspectlex.text.parsing import with_parse_columns
    from aspectlex.text.versions import parser_fingerprints

    settings, chosen = load_settings(args.config, args.set, run.inherited_settings()), FORMATS[args.format]
    lines: list[str] = []
    products = run.products(read_products(args.products, settings.input) if args.products else None)
    if args.reviews:
        reviews = LocalReviews.of_files(args.reviews, settings.input)
        annotator = Annotator(run.model, settings, products, args.domain).knowing(products_named_by(reviews))
        usable = (batch.filter(batch["reason"].is_null()) for batch in reviews)
        annotated = ((rows, annotator.annotate(rows)) for rows in usable)
    else:
        annotator = Annotator(run.model, settings, products, args.domain)
        stored = (_in_domain(batch, args.domain) for batch in run.batches(CORPUS, rows=4000))
        if run.state.parsers != parser_fingerprints(settings.parse):  # another release's parses cannot be read
            stored = (with_parse_columns(rows.drop_columns(PARSE_SCHEMA.names), settings.parse) for rows in stored)
        annotated = ((rows, annotator.annotate_parsed(rows)) for rows in stored)
    spool = Spool()
    with closing(spool.database):
        for rows, records in annotated:
            items = zip(records, rows["item_id"].to_pylist(), strict=True)
            spool.add(rows, (own_opinions(record["mentions"], item, annotator.catalogue) for record, item in items))
        if args.reviews:
            reviews.account.check()
            lines += reviews.account.lines()
            spool.drop_repeated_ids()
        for needed in chosen.needs:
            spool.drop(f"with no {needed}", "opinions = '[]'" if needed == "opinions" else f"{needed} IS NULL")
        spool.keep_core(args.min_user_reviews, args.min_item_reviews)
        dropped = f"{spool.dropped.total():,}" + (f" ({listing(spool.dropped)})" if spool.dropped else "")
        if not (count := len(spool)):
            raise UserError(f"no review is left to export: dropped {dropped}")
        chosen.write(spool, args.to)
    merged = f". Merged {spool.merged:,} into a later review by the same user of the same item" if spool.merged else ""
    return "\n".join([*lines, f"Wrote {count:,} reviews to {args.to}. Dropped {dropped}{merged}"])


def _check_options(args: Namespace, what: str, filters: Filters, by: list[str]) -> None:
    holds_reviews = what not in (*TABLES, "workbook", "sentires-lexicon")
    if not holds_reviews and (args.reviews or args.min_user_reviews > 1 or args.min_item_reviews > 1):
        raise UserError("--reviews and the minimum counts apply only to a --format that holds reviews")
    if by:
        raise UserError(f"--by {by[0]} needs a value here: --by {by[0]}=VALUE")
    if filters != Filters(filters.domain) and what not in ("workbook", "mentions", "reviews"):
        raise UserError(
            f"{what} takes no filter but --domain. The workbook, and the mentions and reviews tables, take all"
        )


def run(args: Namespace) -> None:
    what, (typed, by) = args.table or args.format or "workbook", typed_filters(args)
    _check_options(args, what, typed, by)
    query = Query(run := Run(args.run))
    filters = resolved(query, typed)
    args.domain = filters.domain
    with Progress().step("export"):
        if args.table or what == "workbook":
            done = (_table if args.table else _workbook)(query, filters, args)
        else:
            done = (_sentires_lexicon if what == "sentires-lexicon" else _reviews)(run, args)
    print(done)
