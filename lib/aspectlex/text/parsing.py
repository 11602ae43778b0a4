"""Parse reviews of any supported language. The result depends on the text and the parser alone."""

from collections.abc import Sequence
from itertools import pairwise
from threading import Lock

import numpy as np
import pyarrow as pa

from aspectlex.base.settings import ParseSettings
from aspectlex.text.extractor.analyser import NetworkAnalyser
from aspectlex.text.languages import LANGUAGES, Analyser, Language, language_named
from aspectlex.text.parses import PARSE_SCHEMA, Parses, encode

_DEFAULTS = ParseSettings()
_BATCH_CHARACTERS = 400_000
_MOST_SPELLINGS = 400_000


_loaded: dict[tuple[str, ParseSettings], Analyser] = {}
_turn = Lock()
"""An analyser numbers spellings as it meets them, so threads take turns."""


def _analyser(language: Language, settings: ParseSettings) -> Analyser:
    return language.rules(settings) if language.uses_rules(settings) else NetworkAnalyser(language)


def _parsed(documents: Sequence[str], language: str, settings: ParseSettings) -> pa.RecordBatch:
    """By this process's analyser, which is loaded on first use and renewed before its vocabulary grows large."""
    key = language, settings
    with _turn:
        if key not in _loaded or len(_loaded[key].vocabulary) > _MOST_SPELLINGS:
            _loaded[key] = _analyser(language_named(language), settings)
        return encode(_loaded[key](documents))


def parse(
    documents: Sequence[str], languages: Sequence[str | None], settings: ParseSettings = _DEFAULTS
) -> pa.RecordBatch:
    """A row per document, in `PARSE_SCHEMA`. The row of one in no supported language is null."""
    batches, order = [pa.RecordBatch.from_pylist([{}], PARSE_SCHEMA)], np.zeros(len(documents), np.int64)
    done = 1
    for language in LANGUAGES:
        rows = np.flatnonzero([found == language for found in languages])
        order[rows], done = np.arange(done, done + len(rows)), done + len(rows)
        batch_of_row = np.cumsum([len(documents[row]) for row in rows.tolist()]) // _BATCH_CHARACTERS
        for part in np.split(rows, np.flatnonzero(np.diff(batch_of_row)) + 1) if len(rows) else []:
            batches.append(_parsed([documents[row] for row in part.tolist()], language, settings))
    return pa.concat_batches(batches).take(order)


def with_parse_columns(reviews: pa.RecordBatch, settings: ParseSettings = _DEFAULTS) -> pa.RecordBatch:
    """The batch, which has `title`, `text` and `language`, with the columns of its parse."""
    parsed = parse(Parses(reviews).documents, reviews["language"].to_pylist(), settings)
    return pa.record_batch(reviews.columns + parsed.columns, schema=pa.schema([*reviews.schema, *PARSE_SCHEMA]))


def token_hashes(phrases: Sequence[str], language: str) -> list[list[int]]:
    """Each phrase as it would stand in a parse."""
    tokens = language_named(language).tokenizer()(phrases)
    return [tokens.hashes[start:end].tolist() for start, end in pairwise(tokens.bounds)]
