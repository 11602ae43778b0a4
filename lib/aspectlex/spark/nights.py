"""What each row of an appended night does to the stored reviews. For each id, the latest row wins."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.reading.identity import NUMBER_SEPARATOR, REPEATED_ID
from aspectlex.reading.records import LONGEST_REJECT
from aspectlex.reading.reviews import DELETION
from aspectlex.spark.frames import used
from aspectlex.spark.ingest import PLACE

OLDER, NOT_STORED = "older than the stored review", "nothing to delete"
"""The reasons of the rows that change nothing."""
ADDED, REPLACED, DELETED, UNCHANGED = "added", "replaced", "deleted", "unchanged"
EFFECT = "_effect"
_RESENT_SHARE = 0.1


def changing(night: DataFrame) -> DataFrame:
    """The rows that add, replace or delete a review. Any other rejected row leaves its stored review alone."""
    return night.where(F.col("reason").isNull() | (F.col("reason") == DELETION))


def is_resent(night: DataFrame, stored: DataFrame) -> bool:
    """Whether it repeats an earlier export, as its rows with no id show that are long or signed enough to tell."""
    telling = used(night).where(F.col("id_is_derived") & F.col("copy_key").isNotNull()).select("review_id")
    both = telling.join(stored.select("review_id", F.lit(True).alias("stored")), "review_id", "left")
    [(every, known)] = both.agg(F.count("*"), F.count("stored")).collect()
    return bool(known > _RESENT_SHARE * every)


def _numbered_after(keys: DataFrame, stored: DataFrame) -> DataFrame:
    """Many people write the same few words, so such a row with no id is a new review, whatever is stored."""
    digest = F.substring_index("review_id", NUMBER_SEPARATOR, 1)
    suffix = F.substring(F.col("review_id"), F.length(digest) + 2, F.length("review_id"))
    number = F.coalesce(suffix.try_cast("int"), F.lit(1))
    is_anonymous = F.col("id_is_derived") & F.col("copy_key").isNull()
    taken = stored.select(digest.alias("digest"), number.alias("number"))
    taken = taken.join(keys.where(is_anonymous).select(digest.alias("digest")), "digest", "left_semi")
    last = taken.groupBy("digest").agg(F.max("number").alias("last"))
    renumbered = F.concat_ws(NUMBER_SEPARATOR, "digest", F.col("last") + number)
    joined = keys.withColumn("digest", F.when(is_anonymous, digest)).join(last, "digest", "left")
    return joined.withColumn("review_id", F.when(F.col("last").isNull(), F.col("review_id")).otherwise(renumbered))


def effects(night: DataFrame, stored: DataFrame, renumber: bool) -> DataFrame:
    """The `PLACE`, final id and `EFFECT` of each `changing` row. The night's reviews have unique ids.

    A row with no date is newer than what is stored. Within the night, a deletion wins if it has no date, or on a tie.
    """
    deletes = F.col("reason").isNotNull()
    keys = changing(night).select(PLACE, "review_id", "date", "reason", "row_hash", "id_is_derived", "copy_key")
    keys = _numbered_after(keys, stored) if renumber else keys
    before = stored.select("review_id", F.col("date").alias("stored_date"), F.col("row_hash").alias("stored_hash"))
    is_stored = F.col("stored_hash").isNotNull()
    is_older = F.coalesce(F.col("date") < F.col("stored_date"), F.lit(False))
    latest_first = (is_older, ~(deletes & F.col("date").isNull()), F.col("date").desc_nulls_last(), ~deletes)
    rank = F.row_number().over(Window.partitionBy("review_id").orderBy(*latest_first))
    effect = (
        F.when(rank > 1, REPEATED_ID)
        .when(is_older, OLDER)
        .when(deletes, F.when(is_stored, DELETED).otherwise(NOT_STORED))
        .when(~is_stored, ADDED)
        .when(F.col("row_hash") == F.col("stored_hash"), UNCHANGED)
        .otherwise(REPLACED)
    )
    return keys.join(before, "review_id", "left").select(PLACE, F.col("review_id").alias("_id"), effect.alias(EFFECT))


def with_effects(night: DataFrame, found: DataFrame) -> DataFrame:
    """The rows under their final ids. Those that change nothing are rejected."""
    loses = F.col(EFFECT).isin(REPEATED_ID, OLDER, NOT_STORED)
    as_read = F.to_json(F.struct("review_id", "item_id", "user_id", "date", "rating", "title", "text"))
    return (
        night.join(found, PLACE, "left")
        .withColumns({
            "review_id": F.coalesce("_id", "review_id"),
            "row": F.when(loses, F.substring(as_read, 1, LONGEST_REJECT)).otherwise(F.col("row")),
            "reason": F.when(loses, F.col(EFFECT)).otherwise(F.col("reason")),
        })
        .drop("_id", EFFECT)
    )  # fmt: skip
