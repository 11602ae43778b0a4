"""What the writer of a review wrote, without what sites, sellers and spreadsheets added to it.

What goes is blanked and not cut, so every other character keeps its place. Only the repair of garbled text moves any.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.text.boilerplate import boilerplate, may_have_boilerplate
from aspectlex.text.garbling import ungarbled
from aspectlex.text.parses import document
from aspectlex.text.parts import CONS, NO_SIDE, PROS, parts_of

_BLANK = "\u200b"
"""It yields no token in any language, whereas a space is a pause in Chinese."""
_SHORTEST_BARE_REPLY = 24
"""In bytes: "Seller response: very slow" is the writer's own verdict."""

Span = tuple[int, int]


class Section(NamedTuple):
    """A stretch of the cleaned text that stands under pros or under cons."""

    start: int
    end: int
    side: int


class Cleaned(NamedTuple):
    text: str
    sections: Sequence[Section] = ()
    places: Array | None = None
    """Of its characters in the document as given, if they have moved."""
    is_placeholder: bool = False
    """Whether nothing of the writer's is left."""


def _blanked(text: str, spans: Sequence[Span]) -> str:
    """A line break stands first, so that the text on either side does not run together."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > (start := max(start, done)):
            pieces += [text[done:start], "\n", _BLANK * (end - start - 1)]
            done = end
    return "".join([*pieces, text[done:]])


def _reply(text: str) -> Iterator[Span]:
    words = boilerplate()
    for found in words.reply.finditer(text):
        start = text[found.end() : found.end() + 500]
        is_bare = len(start.encode(errors="replace")) >= _SHORTEST_BARE_REPLY and not words.writer_says.search(start)
        if is_bare or words.replier_says.search(start):
            yield found.start(), len(text)
            return


def _untranslated(text: str) -> Iterator[Span]:
    """The original says the same again. It follows its own marker, or else stands before the translation's."""
    if marker := boilerplate().translation.search(text):
        yield marker.span()
        if original := boilerplate().original.search(text, marker.end()):
            yield original.start(), len(text)
        elif not boilerplate().nothing.fullmatch(text, marker.end()):
            yield 0, marker.start()


def _notices(text: str) -> Iterator[Span]:
    yield from (found.span() for found in boilerplate().notice.finditer(text))
    end = len(text.rstrip(f"{_BLANK} \r\n"))
    if ending := boilerplate().ending.search(text, max(end - 50, 0), end):
        yield ending.span()


def _headings(text: str) -> Iterator[tuple[Span, int]]:
    """ "The only cons: …" is one, but "the screen is good: …" and "pros - and cons" are not."""
    for found in boilerplate().heading.finditer(text):
        name, has_colon = found["pros"] or found["cons"] or "", found["close"].strip(" *").startswith(tuple(":：]】"))
        is_ordinary = boilerplate().ordinary_word.fullmatch(name)
        opens_sentence = boilerplate().opens_sentence.search(text[max(found.start() - 10, 0) : found.start()])
        # "Good - but slow" opens with a verdict, whereas "The good - " can only be a heading.
        if (opens_sentence and (has_colon or " " in name)) if is_ordinary else (opens_sentence or has_colon):
            yield found.span(), PROS if found["pros"] else CONS if found["cons"] else NO_SIDE


def _sections(text: str, side: int) -> tuple[list[Section], list[Span]]:
    """With the headings of pros and cons. A heading's section ends at the next, or at a closing remark."""
    headings = list(_headings(text))
    starts = [start for (start, _), _ in headings] + [len(text)]
    sections = [Section(0, starts[0], side)]
    for ((_, start), heading_side), end in zip(headings, starts[1:], strict=True):
        first_word = start + len(text[start:end]) - len(text[start:end].lstrip())
        closing = boilerplate().closing_remark.search(text, first_word + 1, end)
        sections.append(Section(start, closing.start() if closing else end, heading_side))
    return [section for section in sections if section.side], [span for span, side in headings if side]


def _cleaned_part(text: str, side: int) -> tuple[str, list[Section]]:
    for find in (_reply, _untranslated, _notices):
        text = _blanked(text, list(find(text)))
    sections, headings = _sections(text, side)
    empty = [(start, end) for start, end, _ in sections if boilerplate().none_on_this_side.fullmatch(text, start, end)]
    whole = [(0, len(text))] if boilerplate().placeholder.fullmatch(text) else []
    return _blanked(text, headings + empty + whole), sections


def _cleaned(title: str | None, text: str | None, stored_parts: str | None, repaired: Cleaned) -> Cleaned:
    pieces, sections = [], []
    for part in parts_of(title, text, stored_parts):
        start, end = part.start, part.end
        if repaired.places is not None:
            start, end = np.searchsorted(repaired.places, [start, end]).tolist()
        piece, found = _cleaned_part(repaired.text[start:end], part.side)
        pieces.append(piece)
        sections += [Section(start + section.start, start + section.end, section.side) for section in found]
    whole = "\n".join(pieces)
    if whole != repaired.text:
        whole = whole.rstrip(f"{_BLANK}\n")
    return Cleaned(whole, sections, repaired.places, bool(boilerplate().nothing.fullmatch(whole)))


def cleaned_reviews(
    titles: Sequence[str | None], texts: Sequence[str | None], stored_parts: Sequence[str | None]
) -> list[Cleaned]:
    documents = map(ungarbled, map(document, titles, texts, strict=True))
    repaired = [Cleaned(text, (), places) for text, places in documents]
    suspects = may_have_boilerplate([review.text for review in repaired])
    return [
        _cleaned(title, text, parts, review) if is_suspect or parts else review
        for title, text, parts, review, is_suspect in zip(titles, texts, stored_parts, repaired, suspects, strict=True)
    ]
