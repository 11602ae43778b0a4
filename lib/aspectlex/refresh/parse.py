"""The parse stage: bring the stored corpus into line with the input, parsing only texts that are not in it."""

import math
from collections import Counter
from functools import reduce
from operator import xor

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from aspectlex.base.errors import UserError
from aspectlex.base.fingerprints import fingerprint
from aspectlex.base.schemas import LexiconKey
from aspectlex.reading.account import Account
from aspectlex.reading.reviews import DELETION, UNKNOWN_DOMAIN
from aspectlex.refresh.incoming import Incoming, read_input
from aspectlex.refresh.job import Job
from aspectlex.refresh.recovery import stored_corpus
from aspectlex.spark import ingest, parse
from aspectlex.spark.frames import conformed, together
from aspectlex.spark.tables import FILE_NAME, named
from aspectlex.store.layout import CORPUS
from aspectlex.store.state import LexiconState, RunState
from aspectlex.text.versions import parser_fingerprints

DELTA = "delta"
DELTA_SCHEMA = pa.schema({"review_id": pa.string(), "stored_in": pa.string()})
"""A row for each stored review that must go, and one with no `stored_in` for each that must come."""
_LEAST_ROWS_PER_TASK, _ROWS_PER_TASK = 1000, 40_000


def _check_appendable(job: Job, base: RunState) -> None:
    for name in ("domain_column", "keep_columns"):
        if base.settings["input"][name] != getattr(job.settings.input, name):
            raise UserError(f"setting input.{name} differs from the current run's: refresh once without --append")


def _take_census(job: Job, incoming: Incoming, others: DataFrame | None) -> None:
    """Count tonight's rows, and the corpus that they make with the `others`."""
    rows = incoming.rows() if others is None else incoming.rows().unionByName(others, allowMissingColumns=True)
    groups, account, sizes = ingest.census(rows).collect(), Account(), Counter[LexiconKey]()
    for group in groups:
        if group.reason or group.mapping:
            account.add(group.reason, group.unread, group.mapping, group.rows)
        if not group.reason:
            sizes[group.language, group.domain] += group.rows
    if others is None:
        account.check()
    elif not sizes:
        raise UserError("this night would delete every stored review")
    if {domain for _, domain in sizes} == {UNKNOWN_DOMAIN}:
        raise UserError(f"setting input.domain_column: no review has a value in {job.settings.input.domain_column!r}")
    if job.request.tell:
        job.request.tell("\n".join(account.lines()))
    kept = [group for group in groups if not group.reason]
    job.draft.count(**account.counts(), corpus=sizes.total())
    job.draft.update(
        columns=dict(account.mappings.most_common(20)),
        corpus=fingerprint(reduce(xor, (group.content for group in kept)), sizes.total(), job.state.parsers),
        names_products=any(group.named for group in kept),
        lexicons=[
            LexiconState(language=language, domain=domain, reviews=size)
            for (language, domain), size in sorted(sizes.items(), key=lambda item: (-item[1], item[0]))
        ],
    )


def _spare_files(job: Job, stored_paths: list[str]) -> list[str]:
    """The corpus files of failed and held runs, which may have parses that the current run lacks."""
    alike = (state for state in job.draft.others if state.parsers.items() & job.state.parsers.items())
    paths = {path for state in alike for path in state.files.get(CORPUS, [])} - set(stored_paths)
    return sorted(paths - set(job.draft.store.damaged(paths)))


def _carry_over(
    job: Job, incoming: Incoming, stored_paths: list[str], only_given_ids: bool
) -> tuple[DataFrame | None, int]:
    """Keep the stored rows that are still good, and reuse known parses. Returns the ids left to parse, and how many."""
    tables, schema, wanted = job.tables, job.corpus_schema, incoming.reviews()
    spare = _spare_files(job, stored_paths)
    new_ids, count, file_count, carried, known = None, job.state.counts.corpus, 1, [], []
    replaced: list[str] = []
    if stored_paths:
        stored = tables.read(stored_paths, schema).select(*parse.ROW_KEY, F.col(FILE_NAME).alias("stored_in"))
        if only_given_ids:
            stored = stored.join(incoming.changed_ids(), "review_id", "left_semi")
        both = stored.join(wanted.select(*parse.ROW_KEY, F.lit(True).alias("wanted")), parse.ROW_KEY, "full")
        tables.write(DELTA, conformed(both.where("stored_in IS NULL OR wanted IS NULL"), DELTA_SCHEMA))
        delta = tables.read(DELTA, DELTA_SCHEMA)
        by_file = {row[0]: row[1] for row in delta.groupBy("stored_in").count().collect()}
        new_ids, gone_ids = (delta.where(f"stored_in IS {test}").select("review_id") for test in ("NULL", "NOT NULL"))
        count = by_file.pop(None, 0)
        replaced, file_count = tables.to_rewrite(stored_paths, named(stored_paths, by_file))
        carried += [tables.read(replaced, schema).join(gone_ids, "review_id", "left_anti")] if replaced else []
        known += (
            [tables.read(named(replaced, by_file), schema).join(gone_ids, "review_id", "left_semi")] if by_file else []
        )
        wanted = wanted.join(new_ids, "review_id", "left_semi")
    known += [tables.read(spare, schema)] if spare else []
    reuses = bool(known and count)
    if reuses:
        carried.append(parse.with_known_parses(wanted, reduce(DataFrame.unionByName, known)))
        file_count = max(file_count, count // _ROWS_PER_TASK)
    job.draft.set_files(CORPUS, [path for path in stored_paths if path not in replaced])
    if carried:
        rows = reduce(DataFrame.unionByName, (frame.select(*schema.names) for frame in carried))
        written = tables.add(CORPUS, rows.coalesce(file_count).sortWithinPartitions(*parse.ORDER))
        job.draft.add_files(CORPUS, written)
        job.draft.commit()
    if reuses:
        new_ids = wanted.select("review_id") if new_ids is None else new_ids
        new_ids = job.held(new_ids.join(tables.read(written, schema).select("review_id"), "review_id", "left_anti"))
        count = new_ids.count()
    return new_ids, count


def _parse_in_commits(job: Job, incoming: Incoming, new_ids: DataFrame | None, count: int) -> None:
    cores = job.spark.sparkContext.defaultParallelism
    commits = min(math.ceil(count / (job.settings.store.commit_every * cores)), len(incoming.paths))
    for number in range(commits):
        rows = incoming.reviews(incoming.paths[number::commits])
        rows = rows if new_ids is None else rows.join(new_ids, "review_id", "left_semi")
        share = count // commits
        tasks = min(math.ceil(share / _LEAST_ROWS_PER_TASK), cores * math.ceil(share / (_ROWS_PER_TASK * cores)))
        # The shuffle also spreads a file that cannot be split over every core.
        spread = rows.repartition(max(tasks, 1), "review_id").sortWithinPartitions(*parse.ORDER)
        parsed = parse.with_parses(spread, job.settings.parse)
        job.draft.add_files(CORPUS, job.tables.add(CORPUS, parsed))
        job.draft.commit()


def run(job: Job) -> None:
    base, appends = job.draft.base, job.request.append
    stored_paths = stored_corpus(job.draft, appends)
    job.draft.update(parsers=parser_fingerprints(job.settings.parse), appended=appends)
    if base and appends:
        _check_appendable(job, base)
    with job.progress.step("read"):
        stored = job.tables.read(stored_paths, job.corpus_schema) if appends else None
        incoming = read_input(job, stored)
        others = None if stored is None else stored.join(incoming.changed_ids(), "review_id", "left_anti")
        _take_census(job, incoming, others)
        job.check_gate("this run")
    with job.progress.step("parse"):
        rejects = conformed(ingest.rejects(incoming.rows()).where(F.col("reason") != DELETION), job.schema("rejects"))
        stored_parsers = base.parsers if base else {}
        same_parsers = stored_parsers == job.state.parsers
        # Where no stored parse is of use, its columns are never read, so a release may change their types.
        usable_paths = stored_paths if stored_parsers.items() & job.state.parsers.items() else []
        if others is not None and not same_parsers:  # the stored texts must be parsed again too
            incoming.add(others.select(*parse.unparsed_schema(job.kept).names))

        def write_rejects() -> None:
            if count := sum(job.state.counts.rejects.values()):
                job.tables.write("rejects", rejects.coalesce(math.ceil(count / _ROWS_PER_TASK)))
            else:
                job.draft.write_table("rejects", job.schema("rejects").empty_table())

        def update_corpus() -> None:
            new_ids, count = _carry_over(job, incoming, usable_paths, appends and same_parsers)
            _parse_in_commits(job, incoming, new_ids, count)
            job.draft.count(parsed=count)

        together(update_corpus, write_rejects)
        job.draft.drop_superseded()
