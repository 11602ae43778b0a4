"""Find and align every review's mentions, in a pandas UDF."""

from collections.abc import Iterable, Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from aspectlex.applying.mentions import MentionFinder
from aspectlex.applying.model import Model, by_lexicon
from aspectlex.base.schemas import PARTS, REVIEW_KEYS, published, with_kept

# Spark converts a pandas column of lists element by element, so spans cross as two plain columns.
_SPANS = {span: (f"{span}_0", f"{span}_1") for span in ("feature_span", "opinion_span")}


def _flat(mentions: pa.Table) -> pa.Table:
    for span, sides in _SPANS.items():
        for index, side in enumerate(sides):
            mentions = mentions.append_column(side, pc.list_element(mentions[span], index))
    return mentions.drop_columns(list(_SPANS))


def aligned_mentions(
    parsed: DataFrame, model: Broadcast[Model], finder: Broadcast[MentionFinder], kept_columns: list[str]
) -> DataFrame:
    """The `mentions` table."""
    keys, schema = with_kept(REVIEW_KEYS, kept_columns).names, published("mentions", kept_columns)
    reviews = parsed.select(*keys, "title", "text", PARTS, "tokens", "sentences", "candidates", "features", "opinions")
    review_schema = to_arrow_schema(reviews.schema)

    def align(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for frame in frames:
            for batch in pa.Table.from_pandas(frame, review_schema, nthreads=1).combine_chunks().to_batches():
                for key, _, rows in by_lexicon(batch):
                    learnt = model.value
                    review, mentions = finder.value(
                        learnt.parses(key, rows), learnt.lexicon(key), learnt.topics_of(key)
                    )
                    columns = rows.select(keys).take(review).columns + mentions.columns
                    if len(review):  # Spark cannot convert an empty frame of Arrow columns
                        yield _flat(pa.table(columns, schema=schema)).to_pandas(types_mapper=pd.ArrowDtype)

    flat = reviews.mapInPandas(align, from_arrow_schema(_flat(schema.empty_table()).schema))
    return flat.withColumns(
        {span: F.when(F.col(sides[0]).isNotNull(), F.array(*sides)) for span, sides in _SPANS.items()}
    )
