"""The tables that are drawn from the mentions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.base.arrays import bounds_of
from aspectlex.base.schemas import POLARITY_OF_SIGN, published
from aspectlex.store.changes import PAIR

SUMMARY_KEYS = ["domain", "object_id", "object", "feature", "month"]
_SUMMARY_COUNTS = ["positive", "negative", "negative_rated"]
_EXAMPLES = 3
_READABLE_LENGTH = 60
_LOTS = 8


def summary_terms(mentions: DataFrame, sign: int = 1) -> DataFrame:
    """What each counted mention adds to the summary, or with a `sign` of −1 takes from it."""
    negative = F.col("polarity") == "negative"
    counts = (~negative, negative, negative & F.col("rating").isNotNull())
    return mentions.where("counted").select(
        *SUMMARY_KEYS[:-1],
        F.substring(F.col("date").cast("string"), 1, 7).alias("month"),
        *((sign * count.cast("long")).alias(name) for name, count in zip(_SUMMARY_COUNTS, counts, strict=True)),
        F.when(counts[2], sign * F.col("rating")).otherwise(0.0).alias("negative_stars"),
    )


def exact_sum(stars: str) -> Column:
    """In thousandths, since a floating-point sum changes with its order."""
    return F.sum(F.floor(F.col(stars) * 1000 + 0.5)) / 1000


def summary(terms: DataFrame) -> DataFrame:
    """Sorted by month, so that a night's changes fall in few files."""
    sums = terms.groupBy(*SUMMARY_KEYS).agg(
        *(F.sum(name).alias(name) for name in _SUMMARY_COUNTS), exact_sum("negative_stars").alias("negative_stars")
    )
    return sums.where(F.col("positive") + F.col("negative") > 0).sortWithinPartitions("month")


def examples(mentions: DataFrame, listed: DataFrame) -> DataFrame:
    """Plain uses of a readable length for each `listed` pair, with their `rank`, and spans within the sentence.

    Sorting every mention would cost more than finding them did. So a pair's sentences fall into lots by their hash,
    each lot's best is found as a number, and only then are the winners fetched.
    """
    indirect = F.col("negated") | (F.col("polarity") == "neutral")
    awkwardness = indirect.cast("long") * 4096 + F.abs(F.octet_length("sentence") - _READABLE_LENGTH)
    rank = F.shiftleft(awkwardness, 40) + F.pmod(F.xxhash64("sentence"), F.lit(1 << 40))
    is_named = (F.col("feature_span")[0] >= F.col("sentence_start")) & ~F.col("derived")
    uses = mentions.where(is_named).withColumns({"pair": F.xxhash64(*PAIR), "rank": rank})
    wanted = uses.join(F.broadcast(listed.select(F.xxhash64(*PAIR).alias("pair"))), "pair", "left_semi")
    lots = wanted.groupBy("pair", F.col("rank") % _LOTS).agg(F.min("rank").alias("rank"))
    place = F.row_number().over(Window.partitionBy("pair").orderBy("rank"))
    best = lots.withColumn("place", place).where(F.col("place") <= _EXAMPLES)
    # One number as the key lets Spark probe a table of longs.
    key = F.col("pair").bitwiseXOR(F.col("rank")).alias("key")
    spans = (
        F.col(span)[side] - F.col("sentence_start") for span in ("feature_span", "opinion_span") for side in (0, 1)
    )
    chosen = uses.withColumn("key", key).join(F.broadcast(best.select(key)), "key", "left_semi")
    return chosen.select(*PAIR, "rank", "sentence", F.array(*spans).alias("spans")).distinct()


def lexicon_with_examples(entries: pa.Table, found: pa.Table) -> pa.Table:
    """The `lexicon` table, with the `examples` that were found."""
    keys = (pc.binary_join_element_wise(*(rows[name] for name in PAIR), "\t") for rows in (found, entries))
    entry, rank = pc.index_in(*keys).to_numpy(), found["rank"].to_numpy()
    # Of a sentence that has the pair twice, the first use is marked.
    sides = [pc.list_element(found["spans"], side).to_numpy() for side in range(4)]
    order = np.lexsort([*sides[::-1], rank, entry])
    order = order[(np.diff(entry[order], prepend=-1) != 0) | (np.diff(rank[order], prepend=-1) != 0)]
    bounds = pa.array(np.searchsorted(entry[order], np.arange(len(entries) + 1)), pa.int32())
    columns = {name: entries[name] for name in entries.column_names} | {
        "polarity": pa.array(POLARITY_OF_SIGN).take(entries["sign"].to_numpy() % 3),
        "examples": pa.ListArray.from_arrays(bounds, found["sentence"].take(order).combine_chunks()),
        "example_spans": pa.ListArray.from_arrays(bounds, found["spans"].take(order).combine_chunks()),
    }
    return pa.table(columns, schema=published("lexicon"))


def lost_examples(lexicon: DataFrame, gone: DataFrame, new: DataFrame) -> DataFrame:
    """The example sentences that are among the `gone` mentions, and not among the `new` ones."""
    shown = lexicon.select(F.explode("examples").alias("sentence"))
    return shown.join(gone, "sentence", "left_semi").join(new, "sentence", "left_anti").distinct()


def without_examples(lexicon: pa.Table, sentences: pa.ChunkedArray) -> pa.Table:
    shown = lexicon["examples"].combine_chunks()
    stays = pc.invert(pc.is_in(shown.flatten(), sentences))
    counts = np.bincount(shown.value_parent_indices().filter(stays).to_numpy(), minlength=len(lexicon))
    for name in ("examples", "example_spans"):
        values = lexicon[name].combine_chunks().flatten().filter(stays)
        column = pa.ListArray.from_arrays(pa.array(bounds_of(counts), pa.int32()), values)
        lexicon = lexicon.set_column(lexicon.schema.get_field_index(name), name, column)
    return lexicon
