"""Find the features (frequency, PMI) and the pairs (COR) of every lexicon."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.applying.model import by_lexicon, with_key
from aspectlex.base.schemas import LexiconKey
from aspectlex.base.settings import PairSettings
from aspectlex.lexicon.overrides import Overrides
from aspectlex.lexicon.tally import COUNTS, TALLY_SCHEMA, summed, tally
from aspectlex.spark.frames import LEXICON, map_batches
from aspectlex.text.candidates import BLOCKED
from aspectlex.text.parses import Parses

_PMI_SMOOTHING = 1.0


def counted(parsed: DataFrame, discriminators: dict[LexiconKey, list[list[int]]], overrides: Overrides) -> DataFrame:
    """`TALLY_SCHEMA`, summed over each lexicon."""

    def count(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        # Summing a few batches here first leaves Spark far fewer rows.
        held: dict[LexiconKey, list[pa.Table]] = {}
        for number, batch in enumerate(batches, 1):
            for key, _, rows in by_lexicon(batch):
                parses = Parses(rows, overrides.rules(key[1]).synonyms)
                held.setdefault(key, []).append(tally(parses, discriminators[key]))
            if number % 16 == 0:
                yield from _flushed(held)
        yield from _flushed(held)

    columns = parsed.select(*LEXICON, "tokens", "candidates", "features", "opinions", "phrases")
    partial = map_batches(columns, count, with_key(TALLY_SCHEMA.empty_table(), ("", "")).schema)
    return partial.groupBy(*LEXICON, "feature", "opinion").agg(*(F.sum(name).alias(name) for name in COUNTS))


def _flushed(held: dict[LexiconKey, list[pa.Table]]) -> Iterator[pa.RecordBatch]:
    while held:
        key, tables = held.popitem()
        yield from with_key(summed(pa.concat_tables(tables)), key).to_batches()


def _chosen_by_analyst(overrides: Overrides) -> tuple[Column, Column]:
    """Whether a row's feature was added, and whether its pair was fixed."""
    added = fixed = F.lit(False)
    for domain in (None, *overrides.domain) if overrides != Overrides() else ():
        rules = overrides.rules(domain or "")
        applies = F.col("domain") == domain if domain else ~F.col("domain").isin(*overrides.domain)
        added |= applies & F.col("feature").isin(*rules.added)
        fixed |= applies & F.concat_ws("\t", "feature", "opinion").isin(*map("\t".join, rules.fixed))
    return added, fixed


def selected(counts: DataFrame, settings: PairSettings, overrides: Overrides) -> DataFrame:
    """The pairs that pass every filter, and the opinion words (null `feature`) that are frequent enough.

    The paper's PMI, Freq(f, d) / (Freq(f) · Freq(d)), falls as the corpus grows. Here it is the number of the
    feature's uses in a clause with a discriminator, over the number that chance would give: 1 at any size.
    """
    is_phrase, is_word = F.col("opinion").isNull(), F.col("feature").isNull()
    lexicon, feature = Window.partitionBy(*LEXICON), Window.partitionBy(*LEXICON, "feature")
    least = min(settings.min_count, settings.min_feature_count)
    chance = F.try_divide(
        F.sum("with_discriminator").over(lexicon), F.sum(F.when(is_phrase, F.col("count"))).over(lexicon)
    )
    # A verb as feature ("runs smoothly") is no noun phrase, so its pairs give its frequency.
    frequency = F.greatest(F.max("count").over(feature), F.sum(F.when(~is_phrase, F.col("count"))).over(feature))
    observed = F.max("with_discriminator").over(feature)
    expected = F.max(F.when(is_phrase, F.col("count"))).over(feature) * chance
    added, fixed = _chosen_by_analyst(overrides)
    measured = counts.where((F.col("count") >= least) | fixed).withColumns({
        "feature_count": frequency,
        "pmi": (observed + _PMI_SMOOTHING) / (F.coalesce(expected, F.lit(0)) + _PMI_SMOOTHING),
        "cor": F.col("count") / frequency,
    })  # fmt: skip
    is_feature = (F.col("feature_count") >= settings.min_feature_count) & (F.col("pmi") >= settings.min_pmi)
    passed = measured.where(
        fixed
        | ~is_phrase
        & (F.col("count") >= settings.min_count)
        & (is_word | added | (is_feature & (F.col("cor") >= settings.min_cor) & (F.col("feature") != BLOCKED)))
    )
    rank = F.row_number().over(Window.partitionBy(*LEXICON, is_word).orderBy(F.desc("count"), "feature", "opinion"))
    return (
        passed.withColumn("rank", rank)
        .where((F.col("rank") <= settings.max_pairs) | fixed)
        .select(*LEXICON, "feature", "opinion", "count", "judged", "graded", "feature_count")
    )
