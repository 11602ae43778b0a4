"""The `rivals` table: which other products each product's reviews judge, and who comes off better."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from aspectlex.spark.frames import LEXICON

_KEYS = [*LEXICON, "product_id", "product", "rival_id"]


def rival_counts(mentions: DataFrame, items: DataFrame) -> DataFrame:
    """Distinct reviews for each topic, and under a null topic for all. Blame for the rival is a win for the product."""
    judged = mentions.where("rival").join(F.broadcast(items), "item_id", "left")
    topics = F.array_distinct(F.array(F.col("topic"), F.lit(None).cast("string")))
    judged = judged.select(
        *LEXICON,
        F.coalesce("product_id", "item_id").alias("product_id"),
        "product",
        F.col("object_id").alias("rival_id"),
        F.explode(topics).alias("topic"),
        "object",
        "review_id",
        "polarity",
    )
    by_review = judged.groupBy(*_KEYS, "topic", "review_id").agg(
        F.min("object").alias("object"),
        F.max(F.col("polarity") == "negative").alias("wins"),
        F.max(F.col("polarity") == "positive").alias("losses"),
    )
    return by_review.groupBy(*_KEYS, "topic").agg(
        F.min("object").alias("rival"),
        F.count("*").alias("reviews"),
        F.count_if("wins").alias("wins"),
        F.count_if("losses").alias("losses"),
    )
