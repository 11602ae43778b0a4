"""Numbers that describe each (aspect, object mention) pair of a batch. None names a product or a language's word."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectlex.alignment.document import Document
from aspectlex.alignment.roles import standards
from aspectlex.base.arrays import Array, bounds_of, ranges, row_of
from aspectlex.text.punctuation import PAUSES

_BEFORE, _AFTER = 12, 6  # mentions that an aspect considers, which keeps long documents linear
_ANCESTORS = 6
_PAUSE = re.compile(f"[{PAUSES}]")
_FAR = 1 << 40


@dataclass
class PairFeatures:
    features: Array
    bounds: Array
    """The pairs of aspect i of the batch are `bounds[i]:bounds[i + 1]`."""
    objects: Array
    """Each pair's object, as numbered in its document."""


def _mention_rows(document: Document, offset: int, first_post: int) -> list[tuple[float, ...]]:
    frequency = Counter(mention.object for mention in document.mentions)
    most = max(frequency.values())
    rows: list[tuple[float, ...]] = []
    for sentence, mentions in document.mentions_in.items():
        measured_against, words = standards(document, sentence), document.comparative_words(sentence)
        for start, end, named in mentions:
            leads = bisect_left(words, (end, 0)) < bisect_left(words, (end + 12, 0))
            rows.append((
                offset + start, offset + end, first_post + sentence * bool(document.replies), named,
                (start, end, named) in measured_against, leads, bool(words),
                named == document.mentions[0].object, frequency[named] == most, frequency[named], len(frequency),
            ))  # fmt: skip
    return rows


def _flatten(documents: Sequence[Document]) -> tuple[Array, Array, Array]:
    """Rows for mentions, aspects and posts, with offsets into the joined texts. A review is a single post."""
    mentions: list[tuple[float, ...]] = []
    aspects: list[tuple[float, ...]] = []
    posts: list[tuple[int, int, int]] = []
    offset = 0
    for document in documents:
        first_post, first_mention, threaded = len(posts), len(mentions), bool(document.replies)
        mentions += _mention_rows(document, offset, first_post)
        unit = document.wording.characters_per_step
        for start, end in document.aspects:
            post = first_post + (document.sentence_at(start) if threaded else 0)
            aspects.append((offset + start, offset + end, post, first_mention, len(mentions), unit))
        for post, parent in enumerate(document.replies or [-1]):
            speaker = document.speakers[post] if threaded and document.speakers else post
            posts.append(
                (first_post + (parent if parent >= 0 else post), speaker, offset + document.sentence_starts[post])
            )
        offset += len(document.text) + 1
    return np.array(mentions, np.int64), np.array(aspects, np.int64), np.array(posts, np.int64)


def _punctuation(documents: Sequence[Document]) -> tuple[Array, Array]:
    """Offsets into the joined texts: the place before each sentence, and those together with the pauses."""
    stops, pauses, offset = [], [], 0
    for document in documents:
        stops += [offset + start - 1 for start in document.true_sentence_starts]
        pauses += [offset + pause.start() for pause in _PAUSE.finditer(document.text)]
        offset += len(document.text) + 1
    return np.array(stops, np.int64), np.unique(np.array(stops + pauses, np.int64))


def pair_features(documents: Sequence[Document]) -> PairFeatures:
    """Every document must have a mention and an aspect."""
    mentions, aspects, posts = _flatten(documents)
    parent, speaker, post_start = posts.T
    stops, breaks = _punctuation(documents)

    following = np.searchsorted(mentions[:, 0], aspects[:, 0], side="right")
    first = np.maximum(aspects[:, 3], following - _BEFORE)
    counts = np.minimum(aspects[:, 4], following + _AFTER) - first
    bounds, m = bounds_of(counts), ranges(first, counts)
    a = row_of(bounds)
    a_start, a_end, a_post, _, _, unit = aspects[a].T
    m_start, m_end, m_post, objects, is_standard, leads_comparison, compares, is_first, is_top, frequency, names = (
        mentions[m].T
    )

    before = m < following[a]
    same_post = a_post == m_post

    def between(places: Array) -> Array:
        return abs(np.searchsorted(places, aspects[:, 0])[a] - np.searchsorted(places, mentions[:, 0])[m])

    def anywhere(values: Array) -> Array:
        """Whether any of the aspect's pairs has it."""
        return np.maximum.reduceat(values, bounds[:-1])[a]

    def least(values: Array, among: Array) -> Array:
        return among & (values == np.minimum.reduceat(np.where(among, values, np.inf), bounds[:-1])[a])

    gap = np.maximum(np.where(before, a_start - m_end, m_start - a_end), 0) / unit
    stops_between, breaks_between = between(stops), between(breaks)
    generations, ancestor = np.zeros(len(a), np.int64), a_post
    for generation in range(1, _ANCESTORS + 1):
        ancestor = parent[ancestor]
        generations[(ancestor == m_post) & (generations == 0) & ~same_post] = generation
    in_thread = same_post | (generations > 0)
    same_clause, same_sentence = breaks_between == 0, stops_between == 0
    next_start = np.append(mentions[1:, 0], _FAR)
    last_break = np.append(-1, breaks)[np.searchsorted(breaks, mentions[:, 0])]
    next_aspect = np.append(aspects[:, 0], _FAR)[np.searchsorted(aspects[:, 0], mentions[:, 0])]
    post_of = np.concatenate([[-1], mentions[:, 2], [-1]])
    columns = [
        before, same_post, same_sentence, same_clause, same_post & before, same_sentence & before, same_clause & before,
        np.log1p(gap) / 2, same_post * np.log1p(gap) / 2, before & (gap <= 1.4), ~before & (gap <= 3),
        np.log1p(stops_between), same_post * np.log1p(breaks_between), np.log1p(between(aspects[:, 0])) * same_post,
        np.log1p(np.where(before, following[a] - 1 - m, m - following[a])),
        least(gap, before), least(gap, ~before), least(gap, same_post), least(gap, before & in_thread),
        least(gap, before & in_thread & (is_standard == 0)),
        anywhere(same_post), anywhere(same_post & before),
        anywhere(same_clause & before), anywhere(same_clause & ~before),
        anywhere(same_sentence & before), anywhere(generations == 1), anywhere(same_post & (is_standard > 0)),
        in_thread, generations == 1, np.log1p(generations), parent[m_post] == m_post, np.log1p(abs(a_post - m_post)),
        ~same_post & (speaker[a_post] == speaker[m_post]),
        is_standard, is_standard * same_clause, leads_comparison, compares * same_post,
        is_first, is_top, np.log(frequency), np.log(names), post_of[m] != m_post, post_of[m + 2] != m_post,
        np.log1p((m_start - last_break[m] - 1) / unit) / 2, np.log1p((m_start - post_start[m_post]).clip(0) / unit) / 3,
        (next_start[m] - m_end) / unit <= 2, (next_aspect[m] - m_end) / unit <= 2,
    ]  # fmt: skip
    return PairFeatures(np.array(columns, np.float32).T, bounds, objects)
