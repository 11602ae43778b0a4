"""Train the review classifiers on bounded samples, and label every review."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.alignment.discovery import SurveyedName, infer_titles, survey_names
from aspectlex.applying.model import SHARED, Model, by_lexicon
from aspectlex.base.arrays import Array
from aspectlex.base.schemas import REVIEW_KEYS, LexiconKey, published, with_kept
from aspectlex.base.settings import ReviewSettings
from aspectlex.lexicon.borrowing import SMALL_DOMAIN
from aspectlex.lexicon.review_model import GOOD_STARS, ReviewModel, train_review_model
from aspectlex.spark.frames import map_batches, to_arrow, together
from aspectlex.spark.parse import DRAWS
from aspectlex.text.languages import language_named
from aspectlex.text.parses import Parses

_MOST_CLASSIFIERS = 32
_NAME_COLUMNS = ("item_id", "title", "text")
_MOST_UNREAD = 0.05
_SAMPLED_BYTES = 5000  # longer reviews stay out of the sample, which bounds the driver's memory


def classifier_columns(reads_text: bool) -> list[str]:
    return ["tokens", "title", "text"] if reads_text else ["tokens"]


def _seed_stars(sample: pa.Table, supervision: str) -> Array:
    """NaN where stars must not teach. Many ratings above five show another scale, on which the rest are no stars."""
    if supervision == "star_seeds":
        unread = sum("rating" in names for names in sample["unread"].drop_null().to_pylist())
        if unread <= _MOST_UNREAD * len(sample):
            return sample["rating"].to_numpy()
    return np.full(len(sample), np.nan)


def classifier_groups(sizes: dict[LexiconKey, int]) -> dict[LexiconKey, int]:
    """Large domains get their own classifier. The rest share one that is trained on all of their language."""
    large = [key for key in sorted(sizes, key=lambda key: (-sizes[key], key)) if sizes[key] >= SMALL_DOMAIN]
    groups = {key: sizes[key] for key in large[:_MOST_CLASSIFIERS]}
    per_language: Counter[str] = Counter()
    for (language, _), size in sizes.items():
        per_language[language] += size
    groups |= {(language, SHARED): per_language[language] for language, _ in sizes.keys() - groups.keys()}
    return dict(sorted(groups.items()))


def over_samples[Result](
    parsed: DataFrame,
    sizes: dict[LexiconKey, int],
    sample_size: int,
    columns: Sequence[str],
    work: Callable[[str, Parses], Result],
) -> dict[LexiconKey, Result]:
    """The result of `work` on the language and the sample of each of the `classifier_groups`."""

    def on_sample(key: LexiconKey, size: int) -> dict[LexiconKey, Result]:
        members = (F.col("language") == key[0]) & (F.lit(key[1] == SHARED) | (F.col("domain") == key[1]))
        is_short = F.coalesce(F.octet_length("text"), F.lit(0)) <= _SAMPLED_BYTES
        rows = parsed.where(members & (F.col("_draw") < DRAWS * sample_size // size + 1) & is_short)
        table = to_arrow(rows.select("digest", "review_id", *columns))
        table = table.sort_by([("digest", "ascending"), ("review_id", "ascending")])
        return {key: work(key[0], Parses(table.combine_chunks().to_batches()[0]))} if len(table) else {}

    results = together(*(partial(on_sample, key, size) for key, size in classifier_groups(sizes).items()))
    return {key: result for found in results for key, result in found.items()}


def train_classifiers(
    parsed: DataFrame, sizes: dict[LexiconKey, int], settings: ReviewSettings
) -> dict[LexiconKey, ReviewModel]:
    def train(language: str, sample: Parses) -> ReviewModel:
        stars = _seed_stars(pa.table(sample.batch), settings.supervision)
        return train_review_model(sample, language, stars, settings.classifier == "paper")

    columns = ["rating", "unread", "phrases", *classifier_columns(settings.classifier == "paper")]
    return over_samples(parsed, sizes, settings.sample_size, columns, train)


def survey(parsed: DataFrame, sizes: dict[LexiconKey, int], sample_size: int) -> dict[LexiconKey, list[SurveyedName]]:
    def names(language: str, sample: Parses) -> list[SurveyedName]:
        return survey_names(sample.documents, sample.batch["item_id"].to_pylist(), language_named(language))

    return over_samples(parsed, sizes, sample_size, _NAME_COLUMNS, names)


def item_titles(
    parsed: DataFrame, sizes: dict[LexiconKey, int], sample_size: int, catalogue: Catalogue
) -> dict[str, str]:
    def infer(language: str, sample: Parses) -> dict[str, str]:
        return infer_titles(sample.documents, sample.batch["item_id"].to_pylist(), language_named(language), catalogue)

    has_names = catalogue.objects or catalogue.taught.names
    found = over_samples(parsed, sizes, sample_size, _NAME_COLUMNS, infer) if has_names else {}
    return {item: title for titles in found.values() for item, title in titles.items()}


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


def classified(parsed: DataFrame, model: Broadcast[Model], kept_columns: list[str]) -> DataFrame:
    """The `reviews` table."""
    keys, schema = with_kept(REVIEW_KEYS, kept_columns).names, published("reviews", kept_columns)

    def classify(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for key, _, rows in by_lexicon(batch):
                scores = model.value.classifier(key).review_scores(Parses(rows))
                polarity = pc.if_else(scores >= 0, "positive", "negative")
                yield pa.record_batch([*rows.select(keys).columns, polarity, scores.round(4)], schema=schema)

    return map_batches(parsed.select(*keys, *classifier_columns(model.value.reads_text)), classify, schema)
