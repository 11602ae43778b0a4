"""A refresh's topics: start from those that the store keeps, fit them to tonight's sample, and count them."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import pyarrow as pa

from aspectlex.applying.items import ITEMS, item_table
from aspectlex.applying.model import Model, to_parquet, topics_in, topics_table
from aspectlex.base.cuts import ALL, PRODUCT
from aspectlex.base.errors import Damaged
from aspectlex.base.fingerprints import fingerprint
from aspectlex.refresh.job import Job
from aspectlex.spark.frames import conformed, together
from aspectlex.spark.rival_counts import rival_counts
from aspectlex.spark.topic_counts import choose_cuts, topic_counts
from aspectlex.spark.topics import draw_samples, learn_all
from aspectlex.store.changes import topic_changes
from aspectlex.store.draft import Step
from aspectlex.store.layout import CORPUS
from aspectlex.store.runs import read_model


def _yesterday(job: Job) -> Model:
    if base := job.draft.base:
        with suppress(Damaged):  # then its topics are found again
            return read_model(f"{job.draft.store.runs}/{base.run}")
    return Model()


def _kept(job: Job, yesterday: Model) -> Model:
    """A frozen lexicon brings its own topics, unless the store has applied it before and has gone on from them."""
    frozen, base = job.request.frozen, job.draft.base
    if job.request.fresh_topics:
        return Model()
    if frozen and job.model.topics and not (yesterday.topics and base and base.frozen_from == job.state.frozen_from):
        return job.model
    return yesterday


def learn_topics(job: Job) -> None:
    model, given, size, yesterday = job.model, job.request.topics, job.settings.topics.sample_size, _yesterday(job)
    kept = _kept(job, yesterday)
    source = kept.frame_source if given is None else fingerprint(given)
    frame = kept.frame if given is None or source == kept.frame_source else given.over(kept.frame)
    held = replace(model, topics=kept.topics if job.request.frozen and frame is kept.frame else {})
    sizes = {key: count for key, count in job.sizes.items() if held.topics_of(key) is None}

    def learnt() -> pa.Table:
        return topics_table(*learn_all(draw_samples(job.read(CORPUS), sizes, frame, size), model, job.catalogue, frame))

    topics = held.topics
    if sizes:
        applies = [to_parquet(model.entries()), model.name_words, model.overrides, job.products]
        step = Step("learnt_topics", [CORPUS], [sorted(sizes), frame, size, *applies])
        new, frame = topics_in(job.draft.driver_step(step, learnt))
        topics = topics | new
    job.model = replace(model, topics=topics, frame=frame, frame_source=source)
    job.draft.update(topic_changes=topic_changes(yesterday, job.model))


def count_topics(job: Job) -> None:
    """The `topics`, `points` and `rivals` tables, from the mentions and the reviews."""
    if not job.model.topics:  # of a run from before there were topics, which `forget` is rewriting
        return
    cuts = choose_cuts(job.read("reviews"), job.settings.cuts)
    job.draft.update(cuts=cuts)
    # As a file, since a frame made from the driver's rows can start Python workers each time that it is joined.
    job.draft.write_table("items", item_table(job.products, job.catalogue))
    items = job.tables.read("items", ITEMS).select(*ITEMS.names)

    def write(table: str, keys: list[str], by_period: list[str]) -> None:
        counts = topic_counts(job.read("mentions"), job.read("reviews"), items, cuts, keys, by_period)
        job.tables.write(table, conformed(counts, job.schema(table)))

    together(
        partial(write, "topics", ["topic"], [ALL, PRODUCT, *cuts.by]),
        partial(write, "points", ["topic", "point"], [ALL]),
        lambda: job.tables.write("rivals", conformed(rival_counts(job.read("mentions"), items), job.schema("rivals"))),
    )
    job.draft.drop_tables("items")
