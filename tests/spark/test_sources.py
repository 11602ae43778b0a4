"""Tables, and files that Spark splits, are read as a plain file is."""

from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import functions as F

from aspectlex.base.conventions import Conventions
from aspectlex.base.settings import InputSettings
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.records import Record
from aspectlex.spark import ingest, sources
from conftest import write_lines

SETTINGS = InputSettings()
COMPARED = ["review_id", "text", "_parts", "item_id", "rating", "date", "row_hash", "mapping"]


def test_split_files_and_frames_give_the_rows_of_the_local_reader(spark, tmp_path, monkeypatch):
    rows = [
        {
            "Pros": "Pool",
            "Cons": f"the lift broke on day {n}",
            "score": 4 if n < 6 else 9,
            "date": f"{n + 1:02}/02/2024",
        }
        for n in range(14)
    ]
    (folder := tmp_path / "id=9" / "in" / "hotel=Dune Inn").mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(rows[:6]), folder / "low.parquet")
    write_lines(folder / "high.jsonl", rows[6:])
    local = [row for batch in LocalReviews.of_files([str(folder.parent)], SETTINGS) for row in batch.to_pylist()]
    assert {(row["rating"], row["date"].month, row["item_id"]) for row in local} == {
        (r, 2, "Dune Inn") for r in (2, 4.5)
    }

    monkeypatch.setattr(sources, "SPLIT_FROM", 1)
    frame = spark.createDataFrame([row | {"hotel": "Dune Inn"} for row in rows]).repartition(2)
    read, _ = sources.ingested(spark, [str(folder.parent), frame], SETTINGS)
    assert sorted(map(tuple, read.select(COMPARED).collect())) == sorted(
        tuple(map(row.get, COMPARED)) for row in local * 2
    )


def test_a_night_from_a_frame(spark):
    """Its dates are in UTC, a null text deletes only alone, and a review that was stored with no item keeps its id."""
    late = datetime(2024, 3, 25, 23, 30, tzinfo=UTC)
    rows = [("a", None, late, None, None), ("b", None, late, None, "x@example.com"), (None, "Good", None, "Jot", None)]
    frame = spark.createDataFrame(rows, "id string, text string, date timestamp, app string, email string")
    [[stored_id]] = [
        batch["review_id"].to_pylist() for batch in LocalReviews(lambda: [Record("a", 1, {"text": "Good"})], SETTINGS)
    ]
    zone = spark.conf.get("spark.sql.session.timeZone")
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    try:
        night = sources.ingested(spark, [frame.coalesce(1)], SETTINGS, Conventions())[0]
        night = night.withColumn(ingest.PLACE, F.xxhash64("review_id"))
        found = ingest.with_stored_ids(
            night, spark.createDataFrame([(f"{stored_id}-2",)], "review_id string")
        ).collect()
    finally:
        spark.conf.set("spark.sql.session.timeZone", zone)
    assert {row.review_id: (row.reason, row.date) for row in found} == {
        "a": ("deletion", late.date()), "b": ("empty", late.date()), stored_id: (None, None),
    }  # fmt: skip
