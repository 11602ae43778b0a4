"""The one costly pass over the text, and the corpus table that keeps its results."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema

from aspectlex.base.schemas import PARTS, REVIEW, with_kept
from aspectlex.base.settings import ParseSettings
from aspectlex.spark.frames import LEXICON, map_batches
from aspectlex.text.parses import PARSE_SCHEMA
from aspectlex.text.parsing import with_parse_columns

DRAWS = 1_000_000
ORDER = [*LEXICON, "_draw"]
"""Of a corpus file's rows. Later stages then meet few lexicons in a batch, and a sample reads few pages."""
ROW_KEY = ["review_id", "row_hash", "parser"]
"""A stored row is still good if the input has a row with the same."""


def unparsed_schema(kept_columns: Sequence[str]) -> pa.Schema:
    return pa.schema([*with_kept(REVIEW, kept_columns), ("parser", pa.string()), ("_draw", pa.int64())])


def corpus_schema(kept_columns: Sequence[str]) -> pa.Schema:
    return pa.schema([*unparsed_schema(kept_columns), *PARSE_SCHEMA])


def unparsed(reviews: DataFrame, parsers: dict[str, str], kept_columns: Sequence[str]) -> DataFrame:
    """`parsers` has the fingerprint of each language's parser."""
    parser = F.coalesce(*(F.when(F.col("language") == language, name) for language, name in parsers.items()))
    marked = reviews.withColumns({"parser": parser, "_draw": F.col("digest") % DRAWS})
    return marked.select(*unparsed_schema(kept_columns).names)


def with_parses(reviews: DataFrame, parsing: ParseSettings) -> DataFrame:
    def parse(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (with_parse_columns(batch, parsing) for batch in batches)

    return map_batches(reviews, parse, pa.schema([*to_arrow_schema(reviews.schema), *PARSE_SCHEMA]))


def _content_hash() -> Column:
    return F.sha1(F.concat_ws("\0", "parser", F.octet_length("title"), "title", PARTS, "text")).alias("_content")


def with_known_parses(reviews: DataFrame, known: DataFrame) -> DataFrame:
    """Those of the reviews whose title and text are in the `known` corpus rows, with the parse from there."""
    first = F.row_number().over(Window.partitionBy("_content").orderBy(F.lit(0))) == 1
    parses = known.select(_content_hash(), *PARSE_SCHEMA.names).withColumn("_first", first).where("_first")
    return reviews.select("*", _content_hash()).join(parses, "_content", "inner").drop("_content", "_first")
