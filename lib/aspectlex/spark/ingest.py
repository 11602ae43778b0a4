"""Checks and counts over the rows read: repeated ids, misread files, and copies."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.reading.account import GROUPS, is_misread
from aspectlex.reading.records import LONGEST_REJECT, MALFORMED
from aspectlex.reading.reviews import DELETION, REPEATED_ID
from aspectlex.spark.frames import LEXICON, used

PLACE = "_place"
"""A number that is unique to each row read."""


def repeats(ingested: DataFrame) -> DataFrame:
    """The `PLACE` and `rank` of each row that follows another with its id. Only keys are shuffled."""
    order = Window.partitionBy("review_id").orderBy(F.col("date").desc_nulls_last(), "digest", "row_hash")
    return used(ingested).select(PLACE, F.row_number().over(order).alias("_rank")).where(F.col("_rank") > 1)


def with_unique_ids(ingested: DataFrame, repeated: DataFrame) -> DataFrame:
    """Of rows that share a given id, the latest stays. Equal rows with no id are all kept, and numbered."""
    rank = F.col("_rank")
    loses, is_numbered = rank.isNotNull() & ~F.col("id_is_derived"), rank.isNotNull() & F.col("id_is_derived")
    as_read = F.to_json(F.struct("review_id", "item_id", "user_id", "date", "rating", "title", "text"))
    return (
        ingested.join(repeated, PLACE, "left")
        .withColumns({
            "review_id": F.when(is_numbered, F.concat_ws("-", "review_id", rank)).otherwise(F.col("review_id")),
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


def misread_files(ingested: DataFrame) -> DataFrame:
    def count(condition: Column) -> Column:
        return F.count(F.when(condition, 1))

    tallies = ingested.groupBy("source_file").agg(
        F.count("*").alias("rows"),
        count(F.col("reason") == MALFORMED).alias("malformed"),
        count(F.col("mapping").startswith("text") | (F.col("reason") == DELETION)).alias("with_text"),
    )
    return tallies.where(is_misread(F.col("rows"), F.col("malformed"), F.col("with_text"))).orderBy("source_file")


def copies(corpus: DataFrame) -> DataFrame:
    """The lexicon and `review_id` of all but one of each group of copies."""
    rank = F.row_number().over(Window.partitionBy("copy_key").orderBy("digest", "review_id"))
    ranked = corpus.where(F.col("copy_key").isNotNull()).select(*LEXICON, "review_id", rank.alias("rank"))
    return ranked.where(F.col("rank") > 1).drop("rank")
