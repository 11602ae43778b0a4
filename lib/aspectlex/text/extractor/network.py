"""Run a language's network, which `scripts/train_extractor.py` distils.

A unit's vector is the sum of the embeddings of its word, its character and its hints. Residual convolutions mix in
its neighbours, and one projection gives the columns of `heads`.

A text's output never depends on its batch: texts lie `GAP` blanks apart, every layer blanks the gaps again, the
scales are fixed, and every sum is over integers.
"""

import io
from functools import cache
from importlib.resources import files

import numpy as np
import onnxruntime

from aspectlex.base.arrays import Array, row_of
from aspectlex.text.extractor import heads

WIDTH = 128
DILATIONS = (1, 2, 4, 1, 6, 2)
GAP, REACH = max(DILATIONS), sum(DILATIONS)
HINT_ROWS = 16_381
UNKNOWN_ROW = 0
FILES = ("extractor.onnx", "extractor.npz")

_CHUNK = 1024  # slots whose activations stay in the processor's cache


def embedding_rows(keys: Array, known_keys: Array, known_rows: Array) -> Array:
    """The table has a row for each hint's hash, then one for each known word and character. `known_keys` is sorted."""
    places = np.searchsorted(known_keys, keys[:, :3]) % len(known_keys)
    word, loose_word, character = np.where(known_keys[places] == keys[:, :3], known_rows[places], UNKNOWN_ROW).T
    hints = 1 + keys[:, 3:] % (HINT_ROWS - 1)
    return np.column_stack([np.where(word == UNKNOWN_ROW, loose_word, word), character, hints]).astype(np.int32)


def slots_of(bounds: Array) -> Array:
    """Each unit's place in one sequence that holds all the texts."""
    return np.arange(bounds[-1]) + GAP * row_of(bounds)


class Encoder:
    def __init__(self, graph: bytes, tables: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Spark runs one task per core
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        stored = dict(np.load(io.BytesIO(tables)))
        self._known = stored["known_keys"], stored["known_rows"]
        self._embeddings, self._embedding_scale = stored["embeddings"], stored["embedding_scale"]
        self.links = heads.LinkWeights(stored["link_offsets"], stored["link_bias"], float(stored["link_step"]))

    def embed(self, keys: Array) -> Array:
        sums = self._embeddings[embedding_rows(keys, *self._known)].sum(axis=1, dtype=np.int16)
        return np.clip(np.rint(sums * self._embedding_scale) + heads.ZERO, 0, 255).astype(np.uint8)

    def outputs(self, vectors: Array, ids: Array, bounds: Array) -> Array:
        """A row of bytes for each unit. `ids` are their rows of `vectors`, and `bounds` those of their texts."""
        slots = slots_of(bounds)
        length = int(slots[-1]) + 1 if len(slots) else 0
        id_of_slot, filled = np.zeros(length, np.int32), np.zeros(length, np.uint8)
        id_of_slot[slots], filled[slots] = ids, 1
        chunks = [np.zeros((0, heads.OUTPUTS), np.uint8)]
        for start in range(0, length, _CHUNK):
            before = min(start, REACH)
            seen = slice(start - before, start + _CHUNK + REACH)
            inputs = {"vectors": vectors.take(id_of_slot[seen], axis=0)[None], "filled": filled[None, seen, None]}
            chunks.append(self._session.run(None, inputs)[0][0, before : before + _CHUNK])
        return np.concatenate(chunks).take(slots, axis=0)


def shipped_files(language: str) -> list[bytes]:
    return [(files(f"aspectlex.text.{language}") / name).read_bytes() for name in FILES]


@cache
def shipped_encoder(language: str) -> Encoder:
    return Encoder(*shipped_files(language))
