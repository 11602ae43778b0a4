"""The align stage: apply the model to the corpus. An appended night with an unchanged model does only its own rows."""

from collections.abc import Callable
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from aspectlex.alignment.aligner import Aligner
from aspectlex.applying.mentions import MentionFinder
from aspectlex.applying.model import Model, to_parquet
from aspectlex.base.fingerprints import code_fingerprint, fingerprint
from aspectlex.refresh.job import Job
from aspectlex.refresh.parse import DELTA, DELTA_SCHEMA
from aspectlex.spark import align, classify, summarise
from aspectlex.spark.frames import conformed, to_arrow, together
from aspectlex.spark.tables import FILE_NAME
from aspectlex.store.draft import Step
from aspectlex.store.layout import CORPUS
from aspectlex.store.saved import product_table
from aspectlex.store.state import RunState

_UPDATED = ("reviews", "mentions", "summary", "lexicon")
_SUMMARY_ROWS_PER_FILE = 250_000
_SMALL_SUMMARY_BYTES = 256 << 10


def _reviews(job: Job, corpus: DataFrame) -> DataFrame:
    judges = job.spark.sparkContext.broadcast(Model(classifiers=job.model.classifiers))
    return conformed(classify.classified(corpus, judges, job.kept), job.schema("reviews"))


def _mentions(job: Job, aligner: Aligner, corpus: DataFrame) -> DataFrame:
    share, model = job.spark.sparkContext.broadcast, job.model
    lexicons = Model(model.lexicons, overrides=model.overrides, topics=model.topics)
    found = align.aligned_mentions(corpus, share(lexicons), share(MentionFinder(job.catalogue, aligner)), job.kept)
    return conformed(found, job.schema("mentions"))


def _whole_table(job: Job, step: Step, frame: Callable[[], DataFrame], rows_per_file: int = 0) -> None:
    """One that is reused is copied, so that it stands whole in this run's folder."""
    job.draft.step(
        step,
        lambda: job.tables.write(step.writes, frame(), rows_per_file),
        lambda: job.tables.write(step.writes, job.read(step.writes), rows_per_file),
    )


def _classifiers(job: Job) -> list:
    return [(key, classifier.to_bytes()) for key, classifier in sorted(job.model.classifiers.items())]


def label_reviews(job: Job) -> None:
    _whole_table(job, Step("reviews", [CORPUS], [_classifiers(job)]), lambda: _reviews(job, job.read(CORPUS)))


def _replace_rows(job: Job, table: str, ids: DataFrame, added: DataFrame) -> tuple[list[str], list[str]]:
    """Put the `added` rows in place of the reviews with these ids. Returns the files replaced, and the new rows'."""
    tables, paths, schema = job.tables, job.state.files[table], job.schema(table)
    replaced, file_count = tables.to_rewrite(paths, tables.holding(paths, schema, F.col("review_id"), ids))
    new = tables.add(table, added, is_addition=True)
    job.draft.set_files(table, [path for path in paths if path not in replaced] + new)
    if replaced:
        others = tables.read(replaced, schema).join(ids, "review_id", "left_anti").select(*schema.names)
        job.draft.add_files(table, tables.add(table, others.coalesce(file_count), is_addition=True))
    return replaced, new


def _update_summary(job: Job, changes: DataFrame) -> None:
    tables, paths, schema = job.tables, job.state.files["summary"], job.schema("summary")
    key = F.xxhash64(*summarise.SUMMARY_KEYS)
    changed = tables.holding(paths, schema, key, F.broadcast(changes.select(key)))
    replaced, _ = tables.to_rewrite(paths, changed, _SMALL_SUMMARY_BYTES)
    terms = changes.unionByName(tables.read(replaced, schema).drop(FILE_NAME)) if replaced else changes
    written = tables.add("summary", conformed(summarise.summary(terms), schema), True, _SUMMARY_ROWS_PER_FILE)
    job.draft.set_files("summary", [path for path in paths if path not in replaced] + written)


def _keep_lexicon(job: Job, gone: DataFrame | None, new: DataFrame) -> None:
    """Choosing examples again would read every mention. They only lose the sentences of reviews that are gone."""
    if gone is not None and len(lost := to_arrow(summarise.lost_examples(job.read("lexicon"), gone, new))):
        job.draft.write_table("lexicon", summarise.without_examples(job.draft.read_table("lexicon"), lost["sentence"]))


def _can_be_updated(job: Job, base: RunState) -> bool:
    """Whether the current run's tables are whole, and were made by the model that is applied tonight."""
    if not (job.request.frozen and job.state.appended and base.applied == job.state.applied):
        return False
    return not job.draft.store.damaged(path for table in _UPDATED for path in base.files[table])


def _apply_to_delta(job: Job, base: RunState, aligner: Aligner) -> None:
    """The tables count as no step's, since earlier rows keep the alignment that the catalogue gave them then."""
    for table in _UPDATED:
        job.draft.set_files(table, base.files[table])
    ids, schema = job.tables.read(DELTA, DELTA_SCHEMA).select("review_id"), job.schema("mentions")
    stored = job.state.files[CORPUS]
    tonight = [path for path in stored if path.startswith(job.draft.name)]
    corpus = job.tables.read(tonight or stored[:1], job.corpus_schema).join(ids, "review_id", "left_semi")
    with job.progress.step("align"):
        (replaced, new), _ = together(
            partial(_replace_rows, job, "mentions", ids, _mentions(job, aligner, corpus)),
            partial(_replace_rows, job, "reviews", ids, _reviews(job, corpus)),
        )
    with job.progress.step("summarise"):
        added = job.tables.read(new, schema)
        gone = job.tables.read(replaced, schema).join(ids, "review_id", "left_semi") if replaced else None
        changes = summarise.summary_terms(added)
        changes = changes if gone is None else changes.unionByName(summarise.summary_terms(gone, -1))
        together(partial(_update_summary, job, changes), partial(_keep_lexicon, job, gone, added))


def summary_of_mentions(job: Job) -> DataFrame:
    return conformed(summarise.summary(summarise.summary_terms(job.read("mentions"))), job.schema("summary"))


def run(job: Job) -> None:
    aligner, model = Aligner.load(job.settings.alignment), job.model
    applies = [to_parquet(model.entries()), model.name_words, model.item_titles, model.overrides, aligner.classifier]
    applies += [model.taught_names, job.settings.alignment, job.state.parsers, code_fingerprint()]
    applies += [(key, model.topics[key].to_bytes()) for key in sorted(model.topics)]
    job.draft.update(applied=fingerprint(*applies, _classifiers(job)), given_products=len(job.request.products or ()))
    job.draft.drop_tables("lexicon")  # of an earlier attempt at this stage
    job.draft.write_table("products", product_table(job.products))
    if (base := job.draft.base) and _can_be_updated(job, base):
        _apply_to_delta(job, base, aligner)
        return
    with job.progress.step("align"):
        label_reviews(job)
        mentions = Step("mentions", [CORPUS], [job.products, *applies])
        _whole_table(job, mentions, lambda: _mentions(job, aligner, job.read(CORPUS)))
    with job.progress.step("summarise"):
        _whole_table(job, Step("summary", ["mentions"]), lambda: summary_of_mentions(job), _SUMMARY_ROWS_PER_FILE)
