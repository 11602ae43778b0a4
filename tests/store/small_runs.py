"""Runs that are published without Spark, whose tables hold only the number of their night."""

import time

import pyarrow as pa

from aspectlex.base.settings import Settings
from aspectlex.store.draft import Draft


def publish(store, night, keep_runs=7, tables=("corpus", "reviews", "mentions"), **fields):
    time.sleep(0.005)  # so that the runs' names sort in their order
    draft = Draft.begin(store, resume=False)
    draft.update(settings=Settings().model_dump(), **fields)
    draft.count(rows=night)
    for table in tables:
        draft.write_table(table, pa.table({"night": [night]}))
    draft.finish()
    store.point_to(draft.name)
    store.expire(keep_runs)
    return draft.name
