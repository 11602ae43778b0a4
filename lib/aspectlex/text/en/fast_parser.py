"""A small convolutional tagger and parser, distilled from spaCy by `scripts/train_parser.py`.

A token's vector is the sum of hashed embeddings of its spelling. Residual convolutions mix in its
neighbours, and one projection gives its tag scores, a query and a key whose dot product scores
each head within `WINDOW` tokens, and two halves of the hidden layer that labels the arc.

A text's parse never depends on its batch: texts lie `REACH` blanks apart, so no convolution spans two,
heads stay within a sentence, and every sum is over integers, so its order cannot matter.
"""

import io
from functools import cache
from importlib.resources import files

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import as_strided

from aspectlex.base.arrays import Array, row_of
from aspectlex.text.en.spelling import shape
from aspectlex.text.en.syntax import TAGS, Syntax
from aspectlex.text.tokens import Column, Tokens, Vocabulary, word_hash

WIDTH = 80
DILATIONS = (1, 1, 2, 4, 1)
REACH = sum(DILATIONS)
WINDOW = 16
HEAD_WIDTH = 32
QUERY, KEY, CHILD, PARENT = (slice(i * HEAD_WIDTH, (i + 1) * HEAD_WIDTH) for i in range(4))
TAG_SCORES = slice(4 * HEAD_WIDTH, 4 * HEAD_WIDTH + len(TAGS))
WORD_ROWS, AFFIX_ROWS = 40_009, 8_191
ZERO_POINT = 128

_CHUNK = 2048  # tokens whose activations stay in the processor's cache
_TAG_CODES = np.frombuffer(TAGS.encode(), np.uint8)


def embedding_rows(pieces: list[str], words: list[str]) -> Array:
    """Five rows per spelling: two for the word, so that collisions are rare, then its prefix, suffix and shape."""
    hashes = [
        (
            word_hash(word),
            word_hash("^" + word[:2]),
            word_hash(word[-3:]),
            word_hash(shape(piece)),
        )
        for piece, word in zip(pieces, words, strict=True)
    ]
    table = np.array(hashes, np.int64).reshape(-1, 4)
    return np.column_stack(
        [table[:, 0] % WORD_ROWS, table[:, 0] // WORD_ROWS % WORD_ROWS, WORD_ROWS + table[:, 1:] % AFFIX_ROWS]
    )


def lay_out(tokens: Tokens) -> tuple[Array, Array, int]:
    """Each token's slot in one sequence, each slot's row of `offset_table`, and the sequence's length."""
    index = np.arange(len(tokens))
    slots = index + REACH * row_of(tokens.bounds)
    firsts = np.append(np.flatnonzero(tokens.opens_sentence), len(tokens))
    sentence = np.cumsum(tokens.opens_sentence) - 1
    before = np.minimum(index - firsts[sentence], WINDOW)
    after = np.minimum(firsts[sentence + 1] - 1 - index, WINDOW)
    length = -(-(len(tokens) + REACH * len(tokens.bounds)) // WINDOW) * WINDOW
    limits = np.zeros(length, np.int64)
    limits[slots] = before * (WINDOW + 1) + after
    return slots, limits, length


def offset_table() -> Array:
    """For each count of tokens before and after one in its sentence, which head offsets are possible."""
    before, after = np.divmod(np.arange((WINDOW + 1) ** 2)[:, None], WINDOW + 1)
    offsets = np.arange(-WINDOW, WINDOW + 1)
    return (offsets >= -before) & (offsets <= after)


class ParserNetwork:
    def __init__(self, graph: bytes, tables: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Spark runs one task per core
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        stored = np.load(io.BytesIO(tables))
        self._embeddings, self._embedding_scale = stored["embeddings"], stored["embedding_scale"]
        self._offset_bias = np.where(offset_table(), stored["offset_bias"], -np.inf).astype(np.float32)
        self._label_weights, self._label_bias = stored["label_weights"].astype(np.float32), stored["label_bias"]

    def embed(self, pieces: list[str], words: list[str]) -> Array:
        sums = self._embeddings[embedding_rows(pieces, words)].sum(axis=1, dtype=np.int16)
        return np.clip(np.rint(sums * self._embedding_scale), 0, 255).astype(np.uint8)

    def predict(self, vectors: Array, limits: Array) -> tuple[Array, Array, Array]:
        """Tag, head offset and label of each slot. `vectors` has `WINDOW + REACH` more rows on either side."""
        count = len(limits)
        outputs = self._session.run(None, {"vectors": vectors[None]})[0][0, REACH:-REACH]
        own = outputs[WINDOW:-WINDOW]

        def centred(values: Array) -> Array:
            return np.subtract(values, ZERO_POINT, dtype=np.float32)

        # Each block of queries meets its own keys and both neighbours'; a skewed view then lines up the offsets.
        blocks, keys = count // WINDOW, centred(outputs[:, KEY].T.copy())
        near_keys = as_strided(keys, (blocks, HEAD_WIDTH, 3 * WINDOW), (WINDOW * 4, keys.strides[0], 4))
        products = centred(own[:, QUERY]).reshape(blocks, WINDOW, HEAD_WIDTH) @ near_keys
        block_step, row_step, _ = products.strides
        scores = self._offset_bias.take(limits, axis=0).reshape(blocks, WINDOW, -1)
        scores += as_strided(products, scores.shape, (block_step, row_step + 4, 4))
        choices = scores.argmax(axis=2).ravel()

        hidden = np.add(own[:, CHILD], outputs[np.arange(count) + choices, PARENT], dtype=np.float32)
        hidden -= 2 * ZERO_POINT
        labels = np.maximum(hidden, 0, out=hidden) @ self._label_weights
        labels += self._label_bias
        return own[:, TAG_SCORES].argmax(axis=1), choices - WINDOW, labels.argmax(axis=1)


def parser_files() -> list[bytes]:
    return [(files("aspectlex.text.en") / name).read_bytes() for name in ("parser.onnx", "parser.npz")]


@cache
def shipped_network() -> ParserNetwork:
    return ParserNetwork(*parser_files())


class FastParser:
    def __init__(self, vocabulary: Vocabulary, network: ParserNetwork | None = None) -> None:
        self._network = network or shipped_network()
        self._vectors = Column(vocabulary, self._network.embed)

    def __call__(self, tokens: Tokens) -> Syntax:
        slots, limits, length = lay_out(tokens)
        margin = WINDOW + REACH
        vectors = np.zeros((length + 2 * margin, WIDTH), np.uint8)
        vectors[slots + margin] = self._vectors.take(tokens.ids)
        chunks = [
            self._network.predict(vectors[start : start + _CHUNK + 2 * margin], limits[start : start + _CHUNK])
            for start in range(0, length, _CHUNK)
        ]
        tags, offsets, labels = (np.concatenate(part)[slots] for part in zip(*chunks, strict=True))
        return Syntax(_TAG_CODES[tags], np.arange(len(tokens)) + offsets, labels.astype(np.uint8))
