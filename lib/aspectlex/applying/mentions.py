"""From parsed reviews to aligned mentions. `refresh` and `annotate` both come through here."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Catalogue
from aspectlex.applying.objects import are_rivals, mention_objects
from aspectlex.base.arrays import Array, bounds_of
from aspectlex.base.schemas import MENTION_FIELDS, POLARITY_OF_SIGN
from aspectlex.lexicon.lookup import DomainLexicon
from aspectlex.text.candidates import NO_FEATURE, OVERALL, Flag, Mark
from aspectlex.text.parses import Parses
from aspectlex.text.parts import fields_at
from aspectlex.topics.model import Topics
from aspectlex.topics.said import Said

_CONTEXT = 200
"""Characters of its sentence that a mention keeps on either side, so that a text with no stops stays linear."""


def said_in(parses: Parses, lexicon: DomainLexicon, catalogue: Catalogue) -> Said:
    """The candidates that are mentions. A product's name is no feature."""
    is_mention, signs = lexicon.read(parses)
    chosen = np.flatnonzero(is_mention)
    features = parses.strings("features").take(chosen).dictionary_encode()
    names = features.dictionary.to_pylist()
    named = [OVERALL if is_name else name for name, is_name in zip(names, catalogue.are_names(names), strict=True)]
    return Said(parses, chosen, signs[chosen], pa.array(named, pa.string()).take(features.indices))


@dataclass
class MentionFinder:
    catalogue: Catalogue
    aligner: Aligner

    def __call__(self, parses: Parses, lexicon: DomainLexicon, topics: Topics | None) -> tuple[Array, pa.RecordBatch]:
        """Each mention's review, in order, and its `MENTION_FIELDS`. The batch needs title, text and item_id too."""
        said = said_in(parses, lexicon, self.catalogue)
        chosen = said.chosen
        objects, derived = mention_objects(parses, chosen, said.signs, lexicon.language, self.catalogue, self.aligner)
        rows = np.concatenate([np.arange(len(chosen)), [row for row, _ in derived]]).astype(np.int64)
        order = np.argsort(rows, kind="stable")
        objects += [other for _, other in derived]
        objects, is_derived, rows = [objects[i] for i in order.tolist()], order >= len(chosen), rows[order]
        chosen = chosen[rows]

        found, review = parses.candidates[chosen], parses.review_of_candidate[chosen]
        fields, shift = fields_at(parses.batch, review, found["opinion_start"])
        signs = np.where(is_derived, -said.signs[rows], said.signs[rows]) % 3
        sentences, sentence_starts = _sentences(parses, chosen)
        topic, point = topics(said) if topics and len(said) else [pa.nulls(len(said), pa.string())] * 2
        columns = {
            "feature": said.features.take(rows),
            "opinion": parses.strings("opinions").take(chosen),
            "polarity": pa.array(POLARITY_OF_SIGN).take(signs),
            "negated": found["flags"] & Flag.NEGATED > 0,
            "object_id": [named.id for named in objects],
            "object": [named.name for named in objects],
            "derived": is_derived,
            "sentence": sentences,
            "field": fields,
            "feature_span": _spans(found["feature_start"], found["feature_end"], shift),
            "opinion_span": _spans(found["opinion_start"], found["opinion_end"], shift),
            "sentence_start": (sentence_starts - shift).astype(np.int32),
            "counted": _are_first(review, _numbered(objects), said.feature_terms[1][rows], signs) & (signs != 0),
            "topic": topic.take(rows),
            "point": point.take(rows),
            "request": said.requests[rows],
            "rival": are_rivals(objects, parses.batch["item_id"].take(review).to_pylist(), self.catalogue),
        }
        return review, pa.record_batch(columns, schema=MENTION_FIELDS)


def _numbered(values: Sequence[Hashable]) -> Array:
    numbers = {value: number for number, value in enumerate(set(values))}
    return np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))


def _are_first(*keys: Array) -> Array:
    """Whether each row is the first with its keys."""
    order, first = np.lexsort(keys), np.ones(len(keys[0]), bool)
    first[order[1:]] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    return first


def _spans(starts: Array, ends: Array, shift: Array) -> pa.Array:
    given = starts != NO_FEATURE
    values = np.column_stack([starts - shift, ends - shift])[given].ravel().astype(np.int32)
    return pa.ListArray.from_arrays(pa.array(bounds_of(2 * given), pa.int32()), values, mask=pa.array(~given))


def _sentences(parses: Parses, chosen: Array) -> tuple[list[str], Array]:
    """With where each starts in its document."""
    found, documents = parses.candidates[chosen], parses.documents
    spans = parses.sentences[0][parses.count_up(Mark.OPENS_SENTENCE)[parses.opinion_tokens[chosen]] - 1]
    starts = np.maximum(spans["start"], found["opinion_start"] - _CONTEXT).tolist()
    ends = np.minimum(spans["end"], found["opinion_end"] + _CONTEXT).tolist()
    reviews = parses.review_of_candidate[chosen].tolist()
    sentences = [
        documents[review][start:end].rstrip() for review, start, end in zip(reviews, starts, ends, strict=True)
    ]
    stripped = list(map(str.lstrip, sentences))
    return stripped, np.array(starts, np.int64) + list(map(len, sentences)) - np.array(
        list(map(len, stripped)), np.int64
    )
