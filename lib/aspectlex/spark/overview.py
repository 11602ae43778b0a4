"""The totals that the report draws on, bounded whatever the corpus's size. By `kind`, a row of `OVERVIEW` counts:

reviews   a domain's reviews by month and whole stars; `rated` and `star_sum` are over those with a rating
feature   reviews that praise or criticise a feature, by month; `rated` and `star_sum` are over the critical ones
product   the same, by product
"""

from collections import Counter, defaultdict
from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from aspectlex.alignment.catalogue import RIVAL_PREFIX
from aspectlex.base.schemas import OVERVIEW
from aspectlex.outputs.report import MOST_DOMAINS, MOST_FEATURES, MOST_PRODUCTS
from aspectlex.spark.summarise import exact_sum


def _shown_features(entries: pa.Table, domains: list[str]) -> list[str]:
    """Each domain's most frequent features in each language, as `domain, tab, feature`."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    totals = entries.group_by(["language", "domain", "feature"]).aggregate([("count", "sum")]).sort_by("feature")
    for row in totals.to_pylist():
        if row["domain"] in domains:
            counts[row["language"], row["domain"]][row["feature"]] = row["count_sum"]
    return [f"{key[1]}\t{name}" for key, own in counts.items() for name, _ in own.most_common(MOST_FEATURES)]


def _totals(rows: DataFrame, kind: str, *keys: str) -> DataFrame:
    sums = (F.sum(name).alias(name) for name in ("positive", "negative", "rated"))
    return (
        rows.groupBy("domain", *keys)
        .agg(*sums, exact_sum("star_sum").alias("star_sum"))
        .withColumn("kind", F.lit(kind))
    )


def overview(reviews: DataFrame, summary: DataFrame, entries: pa.Table, sizes: Counter[str]) -> DataFrame:
    """`sizes` counts each domain's reviews."""
    domains = sorted(sizes, key=lambda domain: (-sizes[domain], domain))[:MOST_DOMAINS]
    verdicts = reviews.where(F.col("domain").isin(domains)).select(
        "domain",
        F.substring(F.col("date").cast("string"), 1, 7).alias("month"),
        F.floor("rating").cast("int").alias("stars"),
        *((F.col("polarity") == side).cast("long").alias(side) for side in ("positive", "negative")),
        F.col("rating").isNotNull().cast("long").alias("rated"),
        F.col("rating").alias("star_sum"),
    )
    shown = F.expr("concat(domain, '\\t', feature)").isin(_shown_features(entries, domains))
    is_reviewed = ~F.coalesce(F.col("object_id").startswith(RIVAL_PREFIX), F.lit(False))
    opinions = summary.where(shown & is_reviewed).withColumnsRenamed(
        {"negative_rated": "rated", "negative_stars": "star_sum"}
    )
    by_product = _totals(opinions.where(F.col("object_id").isNotNull()), "product", "object_id", "object", "feature")
    volume = F.sum(F.col("positive") + F.col("negative")).over(Window.partitionBy("domain", "object_id"))
    rank = F.dense_rank().over(Window.partitionBy("domain").orderBy(F.desc("volume"), "object_id"))
    parts = [
        _totals(verdicts, "reviews", "month", "stars"),
        _totals(opinions, "feature", "feature", "month"),
        by_product.withColumn("volume", volume).withColumn("rank", rank).where(F.col("rank") <= MOST_PRODUCTS),
    ]
    stacked = reduce(lambda first, second: first.unionByName(second, allowMissingColumns=True), parts)
    return stacked.select(*(F.col(field.name).cast(field.dataType) for field in from_arrow_schema(OVERVIEW)))
