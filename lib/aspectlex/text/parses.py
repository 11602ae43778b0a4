"""The parse of a batch of reviews: all that later stages need of the text, as flat arrays and as Arrow columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.arrays import Array, bounds_of, row_of
from aspectlex.text.candidates import CANDIDATE_ROW, Analysis, Mark

TOKEN = np.dtype([("hash", "<u4"), ("marks", "u1")])
SENTENCE = np.dtype([("start", "<i4"), ("end", "<i4")])
# Spark pays for every cell, so each column is one value: packed arrays, and strings between tabs.
PARSE_SCHEMA = pa.schema(
    [(name, pa.binary()) for name in ("tokens", "sentences", "candidates")]
    + [(name, pa.string()) for name in ("features", "opinions", "phrases")]
)


def document(title: str | None, text: str | None) -> str:
    """A review's title and text, as the one string that is parsed."""
    return f"{title}\n{text or ''}" if title else text or ""


def _pack(rows: Array, bounds: Array) -> pa.Array:
    offsets = pa.py_buffer((bounds * rows.itemsize).astype(np.int32))
    return pa.Array.from_buffers(pa.binary(), len(bounds) - 1, [None, offsets, pa.py_buffer(rows.tobytes())])


def _unpack(column: pa.Array, dtype: np.dtype) -> tuple[Array, Array]:
    blobs = column.to_pylist()
    return np.frombuffer(b"".join(blobs), dtype), bounds_of(map(len, blobs)) // dtype.itemsize


def _joined(values: Sequence[str], bounds: Array) -> pa.Array:
    joined = ["\t".join(values[start:end]) if start < end else None for start, end in pairwise(bounds.tolist())]
    return pa.array(joined, pa.string())


def encode(analysis: Analysis) -> pa.RecordBatch:
    """A row per text, in `PARSE_SCHEMA`."""
    tokens, marks = analysis.tokens, analysis.marks
    token_rows = np.empty(len(tokens), TOKEN)
    token_rows["hash"], token_rows["marks"] = tokens.hashes, marks

    firsts = np.flatnonzero(tokens.opens_sentence)
    sentences = np.empty(len(firsts), SENTENCE)
    sentences["start"], sentences["end"] = tokens.starts[firsts], tokens.ends[np.roll(firsts, -1) - 1]

    found, rows = analysis.candidates, analysis.candidates.rows.copy()
    bounds = np.searchsorted(rows["opinion_token"], tokens.bounds)
    for column in ("opinion_token", "feature_token"):  # stored tokens count from their review's first
        rows[column] -= tokens.bounds[row_of(bounds)].astype(np.int32)
    return pa.record_batch(
        [
            _pack(token_rows, tokens.bounds),
            _pack(sentences, np.searchsorted(firsts, tokens.bounds)),
            _pack(rows, bounds),
            _joined(found.features, bounds),
            _joined(found.opinions, bounds),
            _joined(analysis.phrases, np.searchsorted(np.flatnonzero(marks & Mark.ENDS_PHRASE), tokens.bounds)),
        ],
        schema=PARSE_SCHEMA,
    )


@dataclass
class Parses:
    """A view of the parse columns of a batch. Each is decoded on first use, so a stage selects only what it reads."""

    batch: pa.RecordBatch
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Features that are read under another name."""
    _strings: dict[str, pa.Array] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return int(self.batch.num_rows)

    @cached_property
    def _tokens(self) -> tuple[Array, Array]:
        return _unpack(self.batch["tokens"], TOKEN)

    @cached_property
    def _candidates(self) -> tuple[Array, Array]:
        return _unpack(self.batch["candidates"], CANDIDATE_ROW)

    @cached_property
    def sentences(self) -> tuple[Array, Array]:
        """The sentences of all reviews, and each review's bounds among them."""
        return _unpack(self.batch["sentences"], SENTENCE)

    @cached_property
    def hashes(self) -> Array:
        return self._tokens[0]["hash"].copy()

    @cached_property
    def marks(self) -> Array:
        return self._tokens[0]["marks"].copy()

    @property
    def token_bounds(self) -> Array:
        return self._tokens[1]

    @property
    def candidates(self) -> Array:
        return self._candidates[0]

    @cached_property
    def review_of_candidate(self) -> Array:
        return row_of(self._candidates[1])

    @cached_property
    def opinion_tokens(self) -> Array:
        """Each candidate's opinion, as an index among the batch's tokens."""
        return self.token_bounds[self.review_of_candidate] + self.candidates["opinion_token"]

    @cached_property
    def clause_of_token(self) -> Array:
        return self.count_up(Mark.OPENS_CLAUSE) - 1

    def has(self, mark: int) -> Array:
        return self.marks & mark > 0

    def count_up(self, mark: int) -> Array:
        """How many tokens of the batch, up to and including each, have the mark."""
        return np.cumsum(self.has(mark), dtype=np.int32)

    def strings(self, column: str) -> pa.Array:
        """`features` or `opinions`, one per candidate; or `phrases`, one per token marked `ENDS_PHRASE`."""
        if column not in self._strings:
            found = pc.split_pattern(self.batch[column].cast(pa.string()), "\t").flatten()
            if self.synonyms and column != "opinions":
                coded = found.dictionary_encode()
                names = [self.synonyms.get(name, name) for name in coded.dictionary.to_pylist()]
                found = pa.array(names, pa.string()).take(coded.indices)
            self._strings[column] = found
        return self._strings[column]

    @cached_property
    def documents(self) -> list[str]:
        return list(map(document, self.batch["title"].to_pylist(), self.batch["text"].to_pylist(), strict=True))
