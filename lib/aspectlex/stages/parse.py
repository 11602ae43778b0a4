"""The one costly pass over the text."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import to_arrow_schema

from aspectlex.stages.frames import LEXICON, map_batches
from aspectlex.text.parses import PARSE_SCHEMA
from aspectlex.text.parsing import with_parse_columns


def with_parses(reviews: DataFrame, english_parser: str) -> DataFrame:
    """Rows come out in order of lexicon, so that later stages meet few lexicons in a batch."""

    def parse(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (with_parse_columns(batch, english_parser) for batch in batches)

    schema = pa.schema([*to_arrow_schema(reviews.schema), *PARSE_SCHEMA])
    return map_batches(reviews.sortWithinPartitions(*LEXICON), parse, schema)
