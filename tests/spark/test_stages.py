import json
from collections import defaultdict

import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from aspectlex.base.schemas import INGESTED, published
from aspectlex.base.settings import InputSettings, PairSettings
from aspectlex.lexicon.overrides import Overrides
from aspectlex.reading.json_files import json_lines
from aspectlex.reading.reviews import review_batches
from aspectlex.spark import classify, ingest, pairs, parse
from aspectlex.spark.frames import conformed
from aspectlex.text.parsing import token_hashes
from helpers import RULES, mentions_of


def assert_rows(frame, rows):
    expected = frame.sparkSession.createDataFrame(rows, frame.schema)
    assert_df_equality(frame, expected, ignore_row_order=True)


def reviews(spark, *lines):
    settings, records = InputSettings(max_characters=50), json_lines("a.jsonl", lines)
    rows = [row for batch in review_batches(records, settings) for row in batch.to_pylist()]
    frame = spark.createDataFrame(rows, from_arrow_schema(INGESTED)).withColumn(ingest.PLACE, F.col("source_line"))
    return ingest.with_unique_ids(frame, ingest.repeats(frame))


def test_every_row_is_used_or_rejected_with_a_reason(spark):
    frame = reviews(
        spark,
        '{"review_id": "007", "text": "old", "date": "2020-01-01"}',
        '{"review_id": "007", "text": "new \\ud83d", "date": "2021-01-01T10:00:00", "rating": "n/a"}',
        '{"Review ID": " 8", "Text": "很好", "rating": "4"}',
        '{"review_id": "a", "text": null}',
        '{"review_id": "b", "text": "muy bueno el producto"}',
        '{"review_id": "c", "text": "' + "x" * 51 + '"}',
        "{oops",
    )
    assert_rows(
        frame.select("review_id", "language", "text", "rating", "unread", "reason"),
        [
            ("007", "en", "old", None, None, "repeated id"),
            ("007", "en", "new \ufffd", None, "rating", None),
            ("8", "zh", "很好", 4.0, None, None),
            ("a", None, None, None, None, "empty"),
            ("b", None, None, None, None, "unsupported language"),
            ("c", None, None, None, None, "too long"),
            (None, None, None, None, None, "malformed"),
        ],
    )


def test_equal_rows_with_no_id_are_all_kept(spark):
    ids = [row.review_id for row in reviews(spark, *['{"text": "好吃"}'] * 3).where("reason is null").collect()]
    assert sorted(ids) == [min(ids), f"{min(ids)}-2", f"{min(ids)}-3"]


def test_phrases_pairs_and_words_are_counted(spark):
    lines = ['{"text": "The phone has a great lens."}', '{"text": "The lenses are very great."}']
    counts = pairs.counted(
        parse.with_parses(reviews(spark, *lines), RULES.parse),
        {("en", "all"): token_hashes(["phone has"], "en")},
        Overrides(),
    )
    assert_rows(
        counts.drop("language", "domain"),
        [
            ("phone", None, 1, 0, 0, 1),
            ("lens", None, 2, 0, 0, 1),
            ("lens", "great", 2, 1, 1, 0),
            (None, "great", 2, 1, 1, 0),
        ],
    )


@pytest.mark.parametrize("scale", [1, 10_000])
def test_frequency_pmi_and_cor_select_the_same_pairs_at_any_corpus_size(spark, scale):
    rows = [
        ("lens", None, 100, 40), ("lens", "sharp", 30, 0), ("lens", "odd", 4, 0),
        ("aunt", None, 100, 0), ("aunt", "happy", 30, 0), (None, "sharp", 30, 0),
    ]  # fmt: skip
    counts = spark.createDataFrame(
        [("en", "all", f, o, count * scale, 0, 0, near * scale) for f, o, count, near in rows]
        + [("en", "all", "lug", None, 4, 0, 0, 4), ("en", "all", "lug", "loose", 4, 0, 0, 0)],
        "language string, domain string, feature string, opinion string, count long, "
        "judged long, graded long, with_discriminator long",
    )
    selected = pairs.selected(counts, PairSettings(min_pmi=0.5, min_cor=0.05), Overrides())
    assert_rows(selected.select("feature", "opinion"), [("lens", "sharp"), (None, "sharp")])


@pytest.mark.parametrize(
    ("supervision", "expected"),
    [("stars", [True, True, False]), ("user_stars", [True, False, None]), ("sub_ratings", [False, True, None])],
)
def test_labels_from_ratings(spark, supervision, expected):
    frame = spark.createDataFrame(
        [("a", "u", 5.0, {"x": 4.0, "y": 3.0}), ("b", "u", 4.0, {"x": 4.0}), ("c", None, 3.0, None)],
        "review_id string, user_id string, rating double, sub_ratings map<string,double>",
    )
    assert_rows(
        frame.select("review_id", classify.rating_label(supervision).alias("label")),
        list(zip("abc", expected, strict=True)),
    )


def test_the_summary_counts_distinct_reviews_by_aligned_product(demo_run):
    reviews = defaultdict(dict)
    for m in demo_run.table("mentions").to_pylist():
        key = m["domain"], m["object_id"], m["object"], m["feature"], f"{m['date']:%Y-%m}"
        if m["polarity"] != "neutral":
            reviews[key][m["review_id"], m["polarity"]] = m["rating"]
    expected = set()
    for key, said in reviews.items():
        stars = [rating for (_, polarity), rating in said.items() if polarity == "negative"]
        expected.add((*key, len(said) - len(stars), len(stars), len(stars), sum(stars)))
    assert {tuple(row.values()) for row in demo_run.table("summary").to_pylist()} == expected


def test_a_review_that_repeats_itself_counts_once_on_each_side():
    found = mentions_of("The lid is great. The lid is superb. The lid is flimsy. The cord is great.")
    assert [mention["counted"] for mention in found] == [True, False, True, True]


def test_long_texts_are_copies_and_short_ones_only_from_one_writer(spark):
    long, filler = "The lid is great and it shuts very well", "这个盖子盖得很严实!"
    rows = [{"text": text, "item_id": str(n)} for n, text in enumerate([long, f" {long.upper()}\n", filler, filler])]
    rows += [{"text": "好吃", "user_id": user, "item_id": str(n)} for n, user in enumerate(["a", "b", None, None])]
    rows += [{"text": "Great lid", "user_id": "a", "item_id": variant} for variant in "xyz"]
    frame = reviews(spark, *map(json.dumps, rows))
    copied = frame.join(ingest.copies(frame), "review_id", "left_semi").collect()
    assert sorted(row.text.strip().lower() for row in copied) == ["great lid", "great lid", long.lower(), filler]


def test_a_table_of_the_wrong_type_is_not_published(spark):
    with pytest.raises(TypeError, match="column row"):
        conformed(spark.createDataFrame([("a", "b", 1)], "source string, reason string, row int"), published("rejects"))
