"""The tables that are drawn from the mentions."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.stages.frames import LEXICON

_EXAMPLES = 3
_READABLE_LENGTH = 60
_PAIR = [*LEXICON, "feature", "opinion"]


def summary(mentions: DataFrame) -> DataFrame:
    """A review counts once on each side, however often it repeats itself."""
    keys = ["domain", "object_id", "object", "feature", "month"]
    opinions = mentions.where(F.col("polarity") != "neutral").withColumn("month", F.date_format("date", "yyyy-MM"))
    distinct = opinions.select(*keys, "polarity", "review_id").distinct()
    return distinct.groupBy(*keys).agg(
        *(F.count_if(F.col("polarity") == side).alias(side) for side in ("positive", "negative"))
    )


def lexicon_with_examples(entries: DataFrame, mentions: DataFrame) -> DataFrame:
    """Examples are plain uses of a readable length, where the pair has them."""
    indirect = F.col("negated") | (F.col("polarity") == "neutral")
    awkwardness = indirect.cast("int") * 1000 + F.abs(F.octet_length("sentence") - _READABLE_LENGTH)
    uses = mentions.where(F.col("feature_span").isNotNull() & ~F.col("derived")).select(
        *_PAIR, "sentence", awkwardness.alias("awkwardness")
    )
    # Sorting by a number first is several times as fast as sorting by four strings.
    place = F.dense_rank().over(Window.partitionBy("pair", *_PAIR).orderBy("awkwardness", "sentence"))
    best = uses.withColumn("pair", F.xxhash64(*_PAIR)).withColumn("place", place).where(F.col("place") <= _EXAMPLES)
    ranked = F.sort_array(F.collect_set(F.struct("place", "sentence")))
    examples = best.groupBy(*_PAIR).agg(F.array_distinct(ranked["sentence"]).alias("examples"))
    polarity = F.when(F.col("sign") > 0, "positive").when(F.col("sign") < 0, "negative").otherwise("neutral")
    return entries.join(examples, _PAIR, "left").withColumns(
        {"polarity": polarity, "examples": F.coalesce("examples", F.array().cast("array<string>"))}
    )
