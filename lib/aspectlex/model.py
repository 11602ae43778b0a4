"""All that a run learnt, in the form that applies it to reviews."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.lexicon.lookup import Lexicon
from aspectlex.lexicon.review_model import ReviewModel
from aspectlex.schemas import ENTRIES, LexiconKey

SHARED = ""
"""The domain under which a language's shared classifier is kept. No review has it."""
MODEL_FILES = ("entries.parquet", "classifiers.parquet", "names.json")


def by_lexicon(batch: pa.RecordBatch) -> Iterator[tuple[LexiconKey, np.ndarray, pa.RecordBatch]]:
    """Each language and domain in the batch, with its row numbers and its rows. Rejected rows have no language."""
    keys = pc.binary_join_element_wise(
        *(batch[name].cast(pa.string()) for name in ("language", "domain")), "\t"
    ).dictionary_encode()
    numbers = keys.indices.fill_null(-1).to_numpy()
    order = np.argsort(numbers, kind="stable")
    bounds = np.searchsorted(numbers[order], np.arange(len(keys.dictionary) + 1))
    for number, key in enumerate(keys.dictionary.to_pylist()):
        language, domain = key.split("\t", 1)
        rows = order[bounds[number] : bounds[number + 1]]
        yield (language, domain), rows, batch if len(rows) == len(batch) else batch.take(rows)


def with_key(table: pa.Table, key: LexiconKey) -> pa.Table:
    for name, value in (("domain", key[1]), ("language", key[0])):
        table = table.add_column(0, name, pa.repeat(value, len(table)))
    return table


def _parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


@dataclass
class Model:
    lexicons: dict[LexiconKey, Lexicon] = field(default_factory=dict)
    classifiers: dict[LexiconKey, ReviewModel] = field(default_factory=dict)
    name_words: frozenset[str] = frozenset()
    """Words that the corpus uses in product names."""
    item_titles: dict[str, str] = field(default_factory=dict)
    """What reviewers call the items that have no name."""

    def lexicon(self, key: LexiconKey) -> Lexicon:
        """The general word list stands in for a lexicon that was never learnt."""
        return self.lexicons.get(key) or Lexicon(key[0])

    def classifier(self, key: LexiconKey) -> ReviewModel:
        return self.classifiers.get(key) or self.classifiers.get((key[0], SHARED)) or ReviewModel.untrained(key[0])

    def catalogue(self, products: Iterable[Product]) -> Catalogue:
        """The products, with what the corpus taught about names."""
        return Catalogue(products, self.name_words, self.item_titles)

    def entries(self) -> pa.Table:
        tables = [with_key(lexicon.nodes.table, key) for key, lexicon in sorted(self.lexicons.items())]
        return pa.concat_tables([with_key(ENTRIES.empty_table(), ("", "")), *tables])

    def to_files(self) -> dict[str, bytes]:
        classifiers = [
            {"language": k[0], "domain": k[1], "arrays": c.to_bytes()} for k, c in sorted(self.classifiers.items())
        ]
        names = json.dumps({"name_words": sorted(self.name_words), "item_titles": self.item_titles}, sort_keys=True)
        contents = (_parquet(self.entries()), _parquet(pa.Table.from_pylist(classifiers)), names.encode())
        return dict(zip(MODEL_FILES, contents, strict=True))

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> "Model":
        entries, classifiers = (pq.ParquetFile(pa.BufferReader(files[name])).read() for name in MODEL_FILES[:2])
        parts = (part for batch in entries.combine_chunks().to_batches() for part in by_lexicon(batch))
        names = json.loads(files[MODEL_FILES[2]])
        return cls(
            {key: Lexicon(key[0], pa.table(rows).select(ENTRIES.names)) for key, _, rows in parts},
            {
                (row["language"], row["domain"]): ReviewModel.from_bytes(row["arrays"])
                for row in classifiers.to_pylist()
            },
            frozenset(names["name_words"]),
            names["item_titles"],
        )
