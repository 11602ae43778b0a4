"""The `topics` and `points` tables: distinct reviews in each cut, beside all the reviews of that cut."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from aspectlex.base.cuts import ALL, PRODUCT, Cuts, band_edges, holds_amounts, period_for
from aspectlex.base.settings import CutSettings
from aspectlex.spark.frames import LEXICON
from aspectlex.spark.summarise import exact_sum

_CELL = [*LEXICON, "cut", "value", "period"]
_LARGEST_NUMBER = 1e15


def choose_cuts(reviews: DataFrame, settings: CutSettings) -> Cuts:
    """Periods that suit the dates, and bands for columns of numbers. A few stray values change neither."""
    measures = {"days": F.percentile(F.unix_date("date"), [0.01, 0.99])}
    open_columns = [column for column in settings.by if column not in settings.bands]
    for place, column in enumerate(open_columns):
        number = F.expr(f"try_cast(CAST(`{column}` AS STRING) AS DOUBLE)")
        number = F.when(F.abs(number) < _LARGEST_NUMBER, number)
        counts = F.array(F.count(column), F.count(number), F.count_distinct(number))
        measures |= {f"counts{place}": counts, f"range{place}": F.percentile(number, [0.05, 0.95])}
    [found] = reviews.agg(*(measure.alias(name) for name, measure in measures.items())).collect()
    bands = {
        column: band_edges(*found[f"range{place}"])
        for place, column in enumerate(open_columns)
        if holds_amounts(column, *found[f"counts{place}"])
    } | settings.bands
    period = settings.period or (period_for(found.days[1] - found.days[0]) if found.days else "month")
    return Cuts(period=period, by={column: sorted(set(bands.get(column, []))) for column in settings.by})


def _in_cells(rows: DataFrame, items: DataFrame, cuts: Cuts, by_period: Sequence[str]) -> DataFrame:
    """Each row once for every cell that its review is in. A null period is the whole time."""
    values = {ALL: F.lit(None).cast("string"), PRODUCT: F.coalesce("product_id", "item_id")}
    values |= {column: F.expr(cuts.value_sql(column, "`")) for column in cuts.by}

    def cell(cut: str, is_timed: bool) -> Column:
        period = F.expr(cuts.period_sql()) if is_timed else F.lit(None).cast("date")
        stands = F.col("date").isNotNull() if is_timed else F.lit(True)
        return F.when(stands, F.struct(F.lit(cut).alias("cut"), values[cut].alias("value"), period.alias("period")))

    cells = [*(cell(cut, False) for cut in values), *(cell(cut, True) for cut in by_period)]
    placed = rows.join(F.broadcast(items.select("item_id", "product_id")), "item_id", "left")
    placed = placed.withColumn("_cell", F.explode(F.array(*cells))).where(F.col("_cell").isNotNull())
    return placed.select(
        *(name for name in rows.columns if name not in cuts.by or name in (*LEXICON, "rating")), "_cell.*"
    )


def topic_counts(
    mentions: DataFrame, reviews: DataFrame, items: DataFrame, cuts: Cuts, keys: list[str], by_period: Sequence[str]
) -> DataFrame:
    """By these `keys` of a mention. The cuts in `by_period` are counted for each period too."""
    of_review = list(dict.fromkeys([*LEXICON, "item_id", "date", "rating", *cuts.by]))
    sides = {side: F.col("polarity") == side for side in ("positive", "negative")} | {"requests": F.col("request")}
    own = mentions.where(~F.col("rival").eqNullSafe(True))  # a run of 0.1.0 has no such column
    raised = own.groupBy("review_id", *(name for name in of_review if name != "review_id"), *keys).agg(
        *(F.max(test).alias(f"_{side}") for side, test in sides.items())
    )
    stars = F.when(F.col("_negative"), F.col("rating"))
    counts = (
        _in_cells(raised.withColumn("_stars", stars), items, cuts, by_period)
        .groupBy(*_CELL, *keys)
        .agg(
            F.count("*").alias("reviews"),
            *(F.count_if(f"_{side}").alias(side) for side in sides),
            F.count("_stars").alias("negative_rated"),
            F.coalesce(exact_sum("_stars"), F.lit(0.0)).alias("negative_stars"),
        )
    )
    totals = (
        _in_cells(reviews.select(*of_review), items, cuts, by_period)
        .groupBy(*(F.col(name).alias(f"_{name}") for name in _CELL))
        .agg(
            F.count("*").alias("all_reviews"),
            F.count("rating").alias("all_rated"),
            F.coalesce(exact_sum("rating"), F.lit(0.0)).alias("all_stars"),
        )
    )
    both = counts.join(totals, [F.col(name).eqNullSafe(F.col(f"_{name}")) for name in _CELL], "inner")
    names = F.broadcast(items.where(F.col("item_id") == F.col("product_id")).select("product_id", "product"))
    return both.join(names, (F.col("cut") == PRODUCT) & (F.col("value") == F.col("product_id")), "left")
