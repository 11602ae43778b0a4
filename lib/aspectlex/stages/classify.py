"""Train the review classifiers on bounded samples, and label every review."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.alignment.discovery import NameSurvey, survey_names
from aspectlex.arrays import Array
from aspectlex.config import ReviewSettings
from aspectlex.lexicon.borrowing import SMALL_DOMAIN
from aspectlex.lexicon.review_model import GOOD_STARS, ReviewModel, train_review_model
from aspectlex.model import SHARED, Model, by_lexicon
from aspectlex.schemas import REVIEW_KEYS, LexiconKey, published, with_kept
from aspectlex.stages.frames import LEXICON, map_batches
from aspectlex.text.parses import Parses

_MOST_CLASSIFIERS = 32
_MOST_UNREAD = 0.05
_SAMPLED_BYTES = 5000  # longer reviews stay out of the sample, which bounds the driver's memory


def classifier_columns(settings: ReviewSettings) -> list[str]:
    return ["tokens", "title", "text"] if settings.classifier == "paper" else ["tokens"]


@dataclass
class Learnt:
    classifier: ReviewModel
    names: NameSurvey
    sample: pa.Table
    """The `item_id` and `document` of the sampled reviews."""


def _seed_stars(sample: pa.Table, supervision: str) -> Array:
    """NaN where stars must not teach. Many ratings above five show another scale, on which the rest are no stars."""
    if supervision == "star_seeds":
        unread = sum("rating" in names for names in sample["unread"].drop_null().to_pylist())
        if unread <= _MOST_UNREAD * len(sample):
            return sample["rating"].to_numpy()
    return np.full(len(sample), np.nan)


def train_classifiers(
    parsed: DataFrame, sizes: dict[LexiconKey, int], settings: ReviewSettings
) -> dict[LexiconKey, Learnt]:
    """Large domains get their own. The rest share one that is trained on all of their language."""
    large = [key for key in sorted(sizes, key=lambda key: (-sizes[key], key)) if sizes[key] >= SMALL_DOMAIN]
    groups = {key: sizes[key] for key in large[:_MOST_CLASSIFIERS]}
    per_language: Counter[str] = Counter()
    for (language, _), size in sizes.items():
        per_language[language] += size
    groups |= {(language, SHARED): per_language[language] for language, _ in sizes.keys() - groups.keys()}

    learnt = {}
    for (language, domain), size in sorted(groups.items()):
        members = (F.col("language") == language) & (F.lit(domain == SHARED) | (F.col("domain") == domain))
        drawn = F.col("digest") % 1_000_000 < 1_000_000 * settings.sample_size // size + 1
        rows = parsed.where(members & drawn).select(
            "digest", "review_id", "item_id", "rating", "unread", "title", "text", "tokens", "phrases"
        )
        rows = rows.where(F.coalesce(F.octet_length("text"), F.lit(0)) <= _SAMPLED_BYTES)
        table = rows.toArrow().sort_by([("digest", "ascending"), ("review_id", "ascending")])
        if not len(table):
            continue
        sample = Parses(table.combine_chunks().to_batches()[0])
        stars = _seed_stars(table, settings.supervision)
        classifier = train_review_model(sample, language, stars, settings.classifier == "paper")
        texts = pa.table({"item_id": table["item_id"], "document": sample.documents})
        learnt[language, domain] = Learnt(classifier, survey_names(sample.documents, language), texts)
    return learnt


def rating_label(supervision: str) -> Column | None:
    """Whether the ratings call a review positive, by the paper's section 5.2.2. None where the text decides."""
    if supervision == "stars":
        return F.col("rating") >= GOOD_STARS
    if supervision == "user_stars":
        # Rows with no user are their own, so they do not all meet in one task.
        user = Window.partitionBy("user_id", F.when(F.col("user_id").isNull(), F.col("review_id")))
        stars = F.col("rating").cast("decimal(6,3)")
        return F.when(F.col("user_id").isNotNull(), stars * F.count(stars).over(user) >= F.sum(stars).over(user))
    if supervision == "sub_ratings":
        stars = F.map_values("sub_ratings")
        return F.when(
            F.size(stars) > 0, F.aggregate(stars, F.lit(0.0), lambda a, b: a + b) >= GOOD_STARS * F.size(stars)
        )
    return None


def classified(
    parsed: DataFrame, model: Broadcast[Model], settings: ReviewSettings, kept_columns: list[str]
) -> DataFrame:
    """The `reviews` table."""
    keys, schema = with_kept(REVIEW_KEYS, kept_columns).names, published("reviews", kept_columns)

    def classify(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for key, _, rows in by_lexicon(batch):
                scores = model.value.classifier(key).scores(Parses(rows))[0]
                polarity = pc.if_else(scores >= 0, "positive", "negative")
                yield pa.record_batch([*rows.select(keys).columns, polarity, scores.round(4)], schema=schema)

    return map_batches(
        parsed.select(*dict.fromkeys([*keys, *LEXICON, *classifier_columns(settings)])), classify, schema
    )
