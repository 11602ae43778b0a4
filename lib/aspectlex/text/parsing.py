"""Parse reviews of any supported language. The result depends on the text, its columns and the parser alone."""

from collections.abc import Sequence
from itertools import pairwise
from threading import Lock

import numpy as np
import pyarrow as pa

from aspectlex.base.settings import ParseSettings
from aspectlex.text.candidates import NO_FEATURE, Analysis
from aspectlex.text.cleaning import Cleaned, cleaned_reviews
from aspectlex.text.extractor.analyser import NetworkAnalyser
from aspectlex.text.languages import LANGUAGES, Analyser, Language, language_named
from aspectlex.text.parses import PARSE_SCHEMA, encode
from aspectlex.text.parts import stored_parts
from aspectlex.text.sides import apply_layout

_DEFAULTS = ParseSettings()
_BATCH_CHARACTERS = 400_000
_MOST_SPELLINGS = 400_000
_SPANS = ("opinion_start", "opinion_end", "feature_start", "feature_end")


_loaded: dict[tuple[str, ParseSettings], Analyser] = {}
_turn = Lock()
"""An analyser numbers spellings as it meets them, so threads take turns."""


def _analyser(language: Language, settings: ParseSettings) -> Analyser:
    return language.rules(settings) if language.uses_rules(settings) else NetworkAnalyser(language)


def _restore_places(analysis: Analysis, reviews: Sequence[Cleaned]) -> None:
    """So that spans point into the text as given, where its repair moved characters."""
    tokens, rows = analysis.tokens, analysis.candidates.rows
    row_bounds = np.searchsorted(rows["opinion_token"], tokens.bounds)
    for number, review in enumerate(reviews):
        if review.places is not None:
            own_tokens, own_rows = (
                slice(*tokens.bounds[number : number + 2]),
                rows[slice(*row_bounds[number : number + 2])],
            )
            for places in (tokens.starts[own_tokens], tokens.ends[own_tokens], *(own_rows[span] for span in _SPANS)):
                places[:] = np.where(places == NO_FEATURE, NO_FEATURE, review.places[places])


def _parsed(reviews: Sequence[Cleaned], language: str, settings: ParseSettings) -> pa.RecordBatch:
    """By this process's analyser, which is loaded on first use and renewed before its vocabulary grows large."""
    key = language, settings
    with _turn:
        if key not in _loaded or len(_loaded[key].vocabulary) > _MOST_SPELLINGS:
            _loaded[key] = _analyser(language_named(language), settings)
        analysis = _loaded[key]([review.text for review in reviews])
        apply_layout(analysis, reviews, language_named(language))
        _restore_places(analysis, reviews)
        return encode(analysis)


def _parsed_by_language(
    reviews: Sequence[Cleaned], languages: Sequence[str | None], settings: ParseSettings
) -> pa.RecordBatch:
    batches, order = [pa.RecordBatch.from_pylist([{}], PARSE_SCHEMA)], np.zeros(len(reviews), np.int64)
    done = 1
    for language in LANGUAGES:
        rows = np.flatnonzero([found == language for found in languages])
        order[rows], done = np.arange(done, done + len(rows)), done + len(rows)
        batch_of_row = np.cumsum([len(reviews[row].text) for row in rows.tolist()]) // _BATCH_CHARACTERS
        for part in np.split(rows, np.flatnonzero(np.diff(batch_of_row)) + 1) if len(rows) else []:
            batches.append(_parsed([reviews[row] for row in part.tolist()], language, settings))
    return pa.concat_batches(batches).take(order)


def parse(
    documents: Sequence[str], languages: Sequence[str | None], settings: ParseSettings = _DEFAULTS
) -> pa.RecordBatch:
    """A row per document, in `PARSE_SCHEMA`. The row of one in no supported language is null."""
    nothing = [None] * len(documents)
    return _parsed_by_language(cleaned_reviews(nothing, documents, nothing), languages, settings)


def with_parse_columns(reviews: pa.RecordBatch, settings: ParseSettings = _DEFAULTS) -> pa.RecordBatch:
    """The batch, which has `title`, `text` and `language`, with the columns of its parse."""
    cleaned = cleaned_reviews(reviews["title"].to_pylist(), reviews["text"].to_pylist(), stored_parts(reviews))
    parsed = _parsed_by_language(cleaned, reviews["language"].to_pylist(), settings)
    return pa.record_batch(reviews.columns + parsed.columns, schema=pa.schema([*reviews.schema, *PARSE_SCHEMA]))


def token_hashes(phrases: Sequence[str], language: str) -> list[list[int]]:
    """Each phrase as it would stand in a parse."""
    tokens = language_named(language).tokenizer()(phrases)
    return [tokens.hashes[start:end].tolist() for start, end in pairwise(tokens.bounds)]
