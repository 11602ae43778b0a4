"""Every table, declared once. docs/outputs.md describes the published ones."""

from collections.abc import Sequence

import pyarrow as pa

FORMAT_VERSION = 2
STAGES = ("parse", "learn", "align", "publish")
DEFAULT_DOMAIN = "all"
POLARITY_OF_SIGN = ("neutral", "positive", "negative")
"""Indexed by sign: 0, 1 or −1."""
SOURCES = (
    "reviews", "word_list", "conjunctions", "nearness", "clauses", "cues", "shared_opinion", "other_domains", "network",
)  # fmt: skip

LexiconKey = tuple[str, str]
"""Language and domain."""


def _text(*names: str) -> list[tuple[str, pa.DataType]]:
    return [(name, pa.string()) for name in names]


EVIDENCE_PARTS = (*SOURCES, "overrides", "centring")
_EVIDENCE = ("evidence", pa.struct([(source, pa.float64()) for source in EVIDENCE_PARTS]))
_SCORES = [("score", pa.float64()), ("confidence", pa.float64()), ("count", pa.int64())]

REVIEW_KEYS = pa.schema(
    [*_text("review_id", "language", "domain", "item_id", "user_id"), ("date", pa.date32()), ("rating", pa.float64())]
)

PARTS = "_parts"
"""Which columns a review's text came from, if from several: see `text.parts`."""
OTHER_IDS = "_other_ids"
"""On an appended night, the ids that a row with none may be stored under: see `reading.identity`."""

# A usable review. `digest` draws samples, `row_hash` changes with any field, and copies share a `copy_key`.
REVIEW = pa.schema([
    *REVIEW_KEYS, *_text("title", "text", PARTS, "item_name", "parent_id", "unread"),
    ("sub_ratings", pa.map_(pa.string(), pa.float64())),
    *((name, pa.int64()) for name in ("digest", "row_hash", "copy_key")),
])  # fmt: skip

# One row per row read. `reason` is null on those that are used, and `row` on all but rejected ones.
INGESTED = pa.schema([
    *REVIEW, ("id_is_derived", pa.bool_()), ("source_line", pa.int64()), (OTHER_IDS, pa.list_(pa.string())),
    *_text("label", "source_file", "mapping", "reason", "row"),
])  # fmt: skip

# The totals that the report draws on. `kind` says which keys a row has: see `spark.overview`.
OVERVIEW = pa.schema([
    *_text("kind", "domain", "month", "feature", "object_id", "object"), ("stars", pa.int32()),
    *((name, pa.int64()) for name in ("positive", "negative", "rated")), ("star_sum", pa.float64()),
])  # fmt: skip

PRODUCTS = pa.schema([*_text("id", "name"), ("aliases", pa.list_(pa.string())), *_text("parent")])

# One row per pair, and one with a null feature per opinion word. `lean` is the mean of the network's, from −1 to 1.
ENTRIES = pa.schema([
    *_text("feature", "opinion"), ("sign", pa.int8()), *_SCORES, ("describes", pa.bool_()), _EVIDENCE,
    ("lean", pa.float64()),
])  # fmt: skip

MENTION_FIELDS = pa.schema([
    *_text("feature", "opinion", "polarity"), ("negated", pa.bool_()), *_text("object_id", "object"),
    ("derived", pa.bool_()), *_text("sentence", "field"),
    ("feature_span", pa.list_(pa.int32())), ("opinion_span", pa.list_(pa.int32())),
    ("sentence_start", pa.int32()), ("counted", pa.bool_()), *_text("topic", "point"), ("request", pa.bool_()),
    ("rival", pa.bool_()),
])  # fmt: skip

# Distinct reviews in a cell, and all the reviews of that cell.
_CELL = [*_text("language", "domain", "cut", "value", "product"), ("period", pa.date32())]
_TOPIC_COUNTS = [
    *((name, pa.int64()) for name in ("reviews", "positive", "negative", "requests", "negative_rated")),
    ("negative_stars", pa.float64()),
    ("all_reviews", pa.int64()), ("all_rated", pa.int64()), ("all_stars", pa.float64()),
]  # fmt: skip

_PUBLISHED = {
    # unique by language, domain, feature and opinion
    "lexicon": [*_text("language", "domain", "feature", "opinion", "polarity"), *_SCORES,
                ("examples", pa.list_(pa.string())), _EVIDENCE, ("example_spans", pa.list_(pa.list_(pa.int32())))],
    # unique by review_id, field, spans and object_id
    "mentions": list(MENTION_FIELDS),
    # unique by review_id
    "reviews": [*_text("polarity"), ("score", pa.float64())],
    # unique by all but the counts
    "summary": [*_text("domain", "object_id", "object", "feature", "month"),
                ("positive", pa.int64()), ("negative", pa.int64()),
                ("negative_rated", pa.int64()), ("negative_stars", pa.float64())],
    # both unique by all but the counts
    "topics": [*_CELL, *_text("topic"), *_TOPIC_COUNTS],
    "points": [*_CELL, *_text("topic", "point"), *_TOPIC_COUNTS],
    # unique by language, domain, product_id, rival_id and topic
    "rivals": [*_text("language", "domain", "product_id", "product", "rival_id", "rival", "topic"),
               *((name, pa.int64()) for name in ("reviews", "wins", "losses"))],
    "rejects": _text("source", "reason", "row"),
    # unique by language, domain and name
    "product_names": [*_text("language", "domain", "name"), ("reviews", pa.int64())],
    # unique by language, domain, feature and opinion
    "changes": [*_text("language", "domain", "feature", "opinion", "change", "before", "after"), ("count", pa.int64())],
}  # fmt: skip
TABLES = tuple(_PUBLISHED)


def with_kept(schema: pa.Schema, kept_columns: Sequence[str]) -> pa.Schema:
    return pa.schema([*schema, *_text(*kept_columns)])


def published(table: str, kept_columns: Sequence[str] = ()) -> pa.Schema:
    keys = with_kept(REVIEW_KEYS, kept_columns) if table in ("mentions", "reviews") else []
    return pa.schema([*keys, *_PUBLISHED[table]])
