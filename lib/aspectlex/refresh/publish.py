"""The publish stage: finish the run, pass the gate, add the pointer, and let old runs expire."""

from collections import Counter
from importlib.metadata import version
from typing import Any

from aspectlex.applying.model import MODEL_FILES, listed_pairs
from aspectlex.base.passwords import redacted
from aspectlex.base.schemas import FORMAT_VERSION, OVERVIEW, published
from aspectlex.outputs.report.page import report_page
from aspectlex.refresh.job import Job
from aspectlex.refresh.parse import DELTA
from aspectlex.spark import summarise
from aspectlex.spark.catalog import publish_views
from aspectlex.spark.frames import to_arrow, together
from aspectlex.spark.overview import overview
from aspectlex.store.changes import COMPARED, PAIR, changes
from aspectlex.store.runs import MODEL, REPORT, Run

MODEL_PATHS = [f"{MODEL}/{name}" for name in MODEL_FILES]


def _write_last_tables(job: Job) -> None:
    entries, draft = listed_pairs(job.model.entries()), job.draft

    def lexicon() -> None:
        if "lexicon" not in draft.files:  # an appended night under a frozen lexicon keeps the earlier table
            draft.write_table("listed", entries.select(PAIR))
            listed = job.tables.read("listed", entries.select(PAIR).schema)
            examples = to_arrow(summarise.examples(job.read("mentions"), listed))
            draft.write_table("lexicon", summarise.lexicon_with_examples(entries, examples))
        found = draft.current and changes(draft.current.table("lexicon", COMPARED), draft.read_table("lexicon"))
        draft.write_table("changes", published("changes").empty_table() if found is None else found)

    def totals() -> None:
        sizes = Counter[str]()
        for (_, domain), size in job.sizes.items():
            sizes[domain] += size
        rows = to_arrow(overview(job.read("reviews"), job.read("summary"), entries, sizes)).cast(OVERVIEW)
        draft.write_table("overview", rows.sort_by([(name, "ascending") for name in OVERVIEW.names]))

    def count() -> None:
        job.state["counts"]["mentions"] = job.read("mentions").count()

    together(lexicon, totals, count)
    for table in ("listed", DELTA):
        draft.files.pop(table, None)


def _manifest(job: Job) -> dict[str, Any]:
    inputs = [source if isinstance(source, str) else "DataFrame" for source in job.request.inputs]
    return {
        "format_version": FORMAT_VERSION,
        "aspectlex_version": version("aspectlex"),
        "inputs": redacted(inputs),
        "settings": redacted(job.settings.model_dump()),
        "database": job.request.database,
        **{name: value for name, value in job.state.items() if name not in ("commit", "stages")},
    }


def run(job: Job) -> None:
    draft, store = job.draft, job.draft.store
    with job.progress.step("report"):
        _write_last_tables(job)
        draft.write_file(REPORT, report_page(Run(draft.location, _manifest(job))).encode())
    draft.commit()
    draft.finish(_manifest(job), [REPORT, *MODEL_PATHS])
    job.check_gate(f"run {draft.name}")
    store.point_to(draft.name)
    if job.request.database:
        publish_views(job.spark, Run(draft.location), job.request.database)
    store.expire(job.settings.store.keep_runs)
