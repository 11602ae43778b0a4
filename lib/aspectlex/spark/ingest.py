"""Checks and counts over the rows read: repeated ids and copies."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.base.schemas import OTHER_IDS
from aspectlex.reading.account import GROUPS
from aspectlex.reading.identity import LATEST_FIRST, NUMBER_SEPARATOR, REPEATED_ID
from aspectlex.reading.records import LONGEST_REJECT
from aspectlex.spark.frames import LEXICON, used

PLACE = "_place"
"""A number that is unique to each row read."""


def repeats(ingested: DataFrame) -> DataFrame:
    """The `PLACE` and `rank` of each row that follows another with its id. Only keys are shuffled."""
    rank = F.expr(f"row_number() OVER (PARTITION BY review_id ORDER BY {LATEST_FIRST})")
    return used(ingested).select(PLACE, rank.alias("_rank")).where(F.col("_rank") > 1)


def with_unique_ids(ingested: DataFrame, repeated: DataFrame) -> DataFrame:
    """Of rows that share a given id, the latest stays. Equal rows with no id are all kept, and numbered."""
    rank = F.col("_rank")
    loses, is_numbered = rank.isNotNull() & ~F.col("id_is_derived"), rank.isNotNull() & F.col("id_is_derived")
    numbered = F.concat_ws(NUMBER_SEPARATOR, "review_id", rank)
    as_read = F.to_json(F.struct("review_id", "item_id", "user_id", "date", "rating", "title", "text"))
    return (
        ingested.join(repeated, PLACE, "left")
        .withColumns({
            "review_id": F.when(is_numbered, numbered).otherwise(F.col("review_id")),
            "row": F.when(loses, F.substring(as_read, 1, LONGEST_REJECT)).otherwise(F.col("row")),
            "reason": F.when(loses, REPEATED_ID).otherwise(F.col("reason")),
        })
        .drop("_rank")
    )  # fmt: skip


def rejects(ingested: DataFrame) -> DataFrame:
    line = F.when(F.col("source_line") > 0, F.col("source_line"))
    return ingested.where(F.col("reason").isNotNull()).withColumn("source", F.concat_ws(":", "source_file", line))


def census(rows: DataFrame) -> DataFrame:
    """Counts by lexicon and by `GROUPS`. Rows that were not read tonight have no `mapping`."""
    return rows.groupBy(*LEXICON, *GROUPS).agg(
        F.count("*").alias("rows"),
        F.count(F.coalesce("item_name", "parent_id")).alias("named"),
        F.bit_xor(F.xxhash64("review_id", "row_hash")).alias("content"),
    )


def with_stored_ids(night: DataFrame, stored: DataFrame) -> DataFrame:
    """A row with no id takes the one that it was stored under, if fewer of its columns were read then."""
    stored_ids = stored.select(F.substring_index("review_id", NUMBER_SEPARATOR, 1).alias("_id"))
    readings = night.select(PLACE, F.posexplode(OTHER_IDS).alias("_fullness", "_id"))
    found = readings.join(stored_ids, "_id", "left_semi").groupBy(PLACE).agg(F.min_by("_id", "_fullness").alias("_id"))
    return night.join(found, PLACE, "left").withColumn("review_id", F.coalesce("_id", "review_id")).drop("_id")


def copies(corpus: DataFrame) -> DataFrame:
    """The lexicon and `review_id` of all but one of each group of copies."""
    rank = F.row_number().over(Window.partitionBy("copy_key").orderBy("digest", "review_id"))
    ranked = corpus.where(F.col("copy_key").isNotNull()).select(*LEXICON, "review_id", rank.alias("rank"))
    return ranked.where(F.col("rank") > 1).drop("rank")
