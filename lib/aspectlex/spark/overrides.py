"""Find the overrides that match nothing in a corpus, which are most often typos."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame

from aspectlex.applying.model import by_lexicon
from aspectlex.lexicon.matching import Said, said_in, unmatched
from aspectlex.lexicon.overrides import Overrides
from aspectlex.spark.frames import LEXICON, map_batches
from aspectlex.text.parses import Parses

_SAID = pa.schema({name: pa.string() for name in Said._fields})


def unmatched_overrides(corpus: DataFrame, overrides: Overrides, domains: set[str]) -> list[str]:
    def find(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        found: set[Said] = set()
        for batch in batches:
            for (_, domain), _, rows in by_lexicon(batch):
                found |= said_in(Parses(rows), domain, overrides)
        yield pa.RecordBatch.from_pylist([said._asdict() for said in found], _SAID)

    rows = map_batches(corpus.select(*LEXICON, "features", "opinions", "phrases"), find, _SAID).distinct().collect()
    return unmatched(overrides, {Said(*row) for row in rows}, domains)
