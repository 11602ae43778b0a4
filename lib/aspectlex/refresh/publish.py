"""The publish stage: finish the run, pass the gate, add the pointer, and let old runs expire."""

from collections import Counter
from functools import partial

import pyarrow as pa
from pyspark.sql import functions as F

from aspectlex.applying.model import listed_pairs
from aspectlex.base.schemas import OVERVIEW, published
from aspectlex.outputs.report.page import report_page
from aspectlex.refresh.job import Job
from aspectlex.refresh.parse import DELTA
from aspectlex.refresh.topics import count_topics
from aspectlex.spark import summarise
from aspectlex.spark.catalog import publish_views
from aspectlex.spark.frames import to_arrow, together
from aspectlex.spark.overview import overview
from aspectlex.store.changes import COMPARED, PAIR, changes
from aspectlex.store.draft import Draft
from aspectlex.store.layout import REPORT
from aspectlex.store.runs import Run


def _changes(draft: Draft) -> pa.Table:
    """Since the run before. None are known if there is no such run, or its lexicon is damaged."""
    base = draft.base
    if base is None or draft.store.damaged(base.files["lexicon"]):
        return published("changes").empty_table()
    before = Run(f"{draft.store.runs}/{base.run}", base).table("lexicon", COMPARED)
    return changes(before, draft.read_table("lexicon"))


def _write_last_tables(job: Job) -> None:
    entries, draft = listed_pairs(job.model.entries()), job.draft

    def lexicon() -> None:
        if "lexicon" not in draft.state.files:  # an appended night under a frozen lexicon keeps the earlier table
            draft.write_table("listed", entries.select(PAIR))
            listed = job.tables.read("listed", entries.select(PAIR).schema)
            examples = to_arrow(summarise.examples(job.read("mentions"), listed))
            draft.write_table("lexicon", summarise.lexicon_with_examples(entries, examples))
        if "changes" not in draft.state.files:
            draft.write_table("changes", _changes(draft))

    def totals() -> None:
        sizes = Counter[str]()
        for (_, domain), size in job.sizes.items():
            sizes[domain] += size
        rows = to_arrow(overview(job.read("reviews"), job.read("summary"), entries, sizes)).cast(OVERVIEW)
        draft.write_table("overview", rows.sort_by([(name, "ascending") for name in OVERVIEW.names]))

    def count() -> None:
        [(every, placed)] = job.read("mentions").agg(F.count("*"), F.count("topic")).collect()
        draft.count(mentions=every, mentions_with_no_topic=every - placed)

    together(partial(count_topics, job), lexicon, totals, count)
    draft.drop_tables("listed", DELTA)


def write_results(job: Job) -> None:
    """The tables that are drawn from the mentions and the reviews, and the report. `forget` writes them again."""
    _write_last_tables(job)
    job.draft.write_file(REPORT, report_page(Run(job.draft.location, job.state)).encode())


def run(job: Job) -> None:
    draft, store = job.draft, job.draft.store
    with job.progress.step("report"):
        draft.drop_tables("changes")  # of an earlier attempt at this stage
        write_results(job)
    draft.finish()
    job.check_gate(f"run {draft.name}")
    store.point_to(draft.name)
    if job.request.database:
        publish_views(job.spark, Run(draft.location), job.request.database)
    store.expire(job.settings.store.keep_runs)
