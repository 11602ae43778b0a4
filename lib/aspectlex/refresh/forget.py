"""Erase people and reviews from every run of a store. It is the one thing that rewrites a finished run.

The request is recorded first, so that no later input brings them back. Each run that holds them then gets new files,
and switches to those by one new manifest. The old files go last. Every part can be done twice, so after a kill the
whole is simply done again.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from copy import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from aspectlex.applying.model import Model, lexicons_of
from aspectlex.base.errors import UserError
from aspectlex.base.progress import Progress
from aspectlex.base.settings import load_settings
from aspectlex.refresh import align, learn, publish
from aspectlex.refresh.job import Job, Request
from aspectlex.spark import forgetting
from aspectlex.spark.catalog import publish_views
from aspectlex.spark.frames import LEXICON
from aspectlex.spark.tables import FILE_NAME, named, read_files
from aspectlex.store.draft import Draft
from aspectlex.store.folder import Store
from aspectlex.store.forgotten import Forgotten, Requests, hashed
from aspectlex.store.layout import CORPUS, is_cache
from aspectlex.store.runs import Run
from aspectlex.store.saved import product_table
from aspectlex.store.state import RunState
from aspectlex.topics.erasing import Eraser, wording_of

_IDS = pa.schema({name: pa.string() for name in ("review_id", "user_id", "row")})
_REVIEW_TABLES = (CORPUS, "reviews", "mentions")
_SHARED_TOTALS = ("summary", "lexicon")


class Erased(NamedTuple):
    reviews: int
    runs: int
    unmatched: list[str]
    """The ids that no stored review has."""


def _whole_runs(store: Store) -> list[RunState]:
    """The others are of no use but as a cache, and cannot be rewritten, so they are deleted."""

    def is_whole(state: RunState) -> bool:
        tables = (paths for table, paths in state.files.items() if not is_cache(table))
        return state.is_finished and not store.damaged(path for paths in tables for path in paths)

    return [state for state in map(store.state, store.names()) if state and is_whole(state)]


def _ids_in(spark: SparkSession, store: Store, paths: Sequence[str]) -> DataFrame:
    return read_files(spark, [f"{store.runs}/{path}" for path in paths], _IDS)


def _files_that_hold(spark: SparkSession, store: Store, runs: list[RunState], forgotten: Forgotten) -> set[str]:
    paths = sorted({path for run in runs for table in (*_REVIEW_TABLES, "rejects") for path in run.files[table]})
    rows = _ids_in(spark, store, paths).where(forgetting.is_theirs(forgotten) | forgetting.names_them(forgotten))
    return set(named(paths, (row[0] for row in rows.select(FILE_NAME).distinct().collect())))


def _shares_outdated_files(store: Store, run: RunState) -> bool:
    """Whether it lists totals that their own run has replaced, in a folder that must hold that run's table alone."""
    paths = {path for table in _SHARED_TOTALS for path in run.files[table]}
    owners = filter(None, map(store.state, {path.partition("/")[0] for path in paths}))
    return any(path.startswith(f"{owner.run}/") for owner in owners for path in paths - owner.listed_files)


def _drop_rows(job: Job, holding: set[str], forgotten: Forgotten) -> None:
    for table in (*_REVIEW_TABLES, "rejects"):
        paths = job.state.files[table]
        if not (replaced := [path for path in paths if path in holding]):
            continue
        rows = job.tables.read_as_stored(replaced)
        if table == "rejects":  # the row is still counted
            rows = rows.withColumn("row", F.when(~forgetting.names_them(forgotten), F.col("row")))
        else:
            rows = rows.where(~forgetting.is_theirs(forgotten))
        is_addition = table != CORPUS and not all(path.startswith(f"{job.draft.name}/{table}/") for path in paths)
        written = job.tables.add(table, rows, is_addition)
        job.draft.set_files(table, [path for path in paths if path not in holding] + written)


def _is_in(column: pa.ChunkedArray, words: Sequence[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(words, pa.string()))


def _without_own_pairs(job: Job, forgotten: Forgotten) -> Model:
    """An entry goes if only they used one of its words, unless it was learnt from more uses than theirs."""
    uses, entries = forgetting.own_words(job.read("mentions"), forgotten), job.model.entries()
    pairs = zip(*(entries[name].to_pylist() for name in ("feature", "opinion", "count")), strict=True)
    stays = [not 0 < count <= max(uses.get(feature, 0), uses.get(opinion, 0)) for feature, opinion, count in pairs]
    changes = job.draft.read_table("changes")
    is_own = pc.or_(_is_in(changes["feature"], list(uses)), _is_in(changes["opinion"], list(uses)))
    job.draft.write_table("changes", changes.filter(pc.invert(is_own)))
    return replace(job.model, lexicons=lexicons_of(entries.filter(pa.array(stays, pa.bool_()))))


def _without_own_names(job: Job, forgotten: Forgotten) -> Model:
    model, names = job.model, job.draft.read_table("product_names")
    every = {*names["name"].to_pylist(), *model.name_words, *model.taught_names, *model.item_titles.values()}
    own = forgetting.own_phrases(job.read(CORPUS), forgotten, every)
    job.draft.write_table("product_names", names.filter(pc.invert(_is_in(names["name"], list(own)))))
    titles = {item: title for item, title in model.item_titles.items() if title not in own}
    taught = {name: standing for name, standing in model.taught_names.items() if name not in own}
    return replace(model, name_words=model.name_words - own, item_titles=titles, taught_names=taught)


def _erase_from_topics(job: Job, eraser: Eraser) -> None:
    """Other people's mentions may bear a name that goes."""
    model = job.model
    left = {key: eraser.topics_left(topics) for key, topics in model.topics.items()}
    job.model = replace(model, topics=left, frame=eraser.frame_left())
    job.draft.update(topic_changes=[change for change in job.state.topic_changes if eraser.stays(change.topic)])
    topic, point = F.col("topic"), F.col("point")
    names = {name for topics in model.topics.values() for name in topics.names if name and not eraser.stays(name)}
    points = {name for own in model.topics.values() for name in own.point_names if name and not eraser.stays(name)}
    for name in sorted(names):
        topic = F.when(F.col("topic") == name, eraser.topic_name(name)).otherwise(topic)
    if names or points:
        point = F.when(topic.isNotNull() & ~point.isin(sorted(points)), point)
        job.tables.write("mentions", job.read("mentions").withColumns({"topic": topic, "point": point}))


def _count_reviews(job: Job) -> None:
    sizes = {(row[0], row[1]): row[2] for row in job.read(CORPUS).groupBy(*LEXICON).count().collect()}
    job.draft.count(corpus=sum(sizes.values()))
    job.draft.update(lexicons=[replace(own, reviews=sizes[own.key]) for own in job.state.lexicons if own.key in sizes])


def _rewrite(spark: SparkSession, store: Store, state: RunState, holding: set[str], forgotten: Forgotten) -> None:
    draft = Draft(store, state)
    settings, products = load_settings(base=state.settings), Run(draft.location, state).given_products()
    with ExitStack() as cleanup:
        job = Job(spark, Request([], store.out, settings, products), draft, Progress(quiet=True), cleanup)
        # These compare their rows with everyone else's, so they come before the rows go.
        job.model = _without_own_pairs(job, forgotten)
        job.model = _without_own_names(job, forgotten)
        wording = wording_of(job.model.topics.values(), job.model.frame)
        eraser = Eraser(forgetting.own_phrases(job.read(CORPUS), forgotten, wording), job.model.frame)
        _drop_rows(job, holding, forgotten)
        _erase_from_topics(job, eraser)
        draft.drop_tables("lexicon", *filter(is_cache, state.files))
        draft.update(steps={}, corpus="", given_products=len(products))
        _count_reviews(job)
        draft.write_table("products", product_table(job.products))
        job.tables.write("summary", align.summary_of_mentions(job))
        learn.write_model(job)
        publish.write_results(job)
    draft.write_manifest()


def finish_forgetting(spark: SparkSession, store: Store) -> int:
    """Rid every run of all that is recorded as forgotten. Returns how many runs were rewritten."""
    requests, runs = Requests(store), _whole_runs(store)
    forgotten, whole, current = requests.all(), {run.run for run in runs}, store.current_name()
    if current not in whole:
        raise UserError(
            f"run {current} is damaged, so it cannot be rewritten: refresh all the reviews, and forget them again"
        )
    for run in runs:
        store.restore_manifest(run)
    store.discard([name for name in store.names() if name not in whole])
    holding, rewritten = _files_that_hold(spark, store, runs, forgotten), 0
    for run in runs:
        if holding & run.listed_files or _shares_outdated_files(store, run):
            _rewrite(spark, store, run, holding, forgotten)
            rewritten += 1
    now = Run(store.out)
    if now.state.database:
        publish_views(spark, now, now.state.database)
    store.delete_unlisted()
    requests.finish()
    return rewritten


def forget(spark: SparkSession, store: Store, users: Sequence[str], reviews: Sequence[str]) -> Erased:
    request, requests = Forgotten(users=hashed(users), reviews=hashed(reviews)), Requests(store)
    paths = sorted({path for run in _whole_runs(store) for path in run.files[CORPUS]})
    stored = _ids_in(spark, store, paths).where(forgetting.is_theirs(request)) if paths else None
    found = stored.select("review_id", "user_id").distinct().collect() if stored else []
    found_reviews, found_users = {row.review_id for row in found}, {row.user_id for row in found}
    wanted_users = set(users)
    by_users = hashed(row.review_id for row in found if row.user_id in wanted_users)
    requests.begin()
    requests.add(request | Forgotten(users_reviews=by_users))
    unmatched = [user for user in users if user not in found_users] + [r for r in reviews if r not in found_reviews]
    return Erased(len(found_reviews), finish_forgetting(spark, store), unmatched)
