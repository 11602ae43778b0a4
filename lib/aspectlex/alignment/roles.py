"""The part that an object plays in its sentence, told from the words right beside it."""

import re
from bisect import bisect_left, bisect_right

from aspectlex.alignment.document import Document, ObjectMention, Span

_REACH = 40


def _joins(pattern: re.Pattern[str] | None, document: Document, start: int, end: int) -> bool:
    return pattern is not None and 0 <= end - start <= _REACH and bool(pattern.fullmatch(document.text, start, end))


def _means_peers(document: Document, mention: ObjectMention) -> bool:
    peers, after_peers = document.wording.peers, document.wording.after_peers
    if peers.match(document.text, mention.start, mention.end):
        return True
    return after_peers is not None and bool(after_peers.match(document.text, mention.end))


def _find_standards(document: Document, sentence: int) -> set[ObjectMention]:
    wording, mentions = document.wording, document.mentions_in.get(sentence, [])
    word_ends = [end for _, end in document.comparative_words(sentence)] if mentions else []
    found, previous = set(), ObjectMention(0, 0, -1)
    for mention in mentions:
        since_previous = word_ends[bisect_left(word_ends, previous.end) : bisect_right(word_ends, mention.start)]
        follows_word = any(_joins(wording.to_standard, document, end, mention.start) for end in since_previous)
        continues_list = previous in found and _joins(wording.listed, document, previous.end, mention.start)
        if follows_word or continues_list or _means_peers(document, mention):
            found.add(mention)
        previous = mention
    return found


def standards(document: Document, sentence: int) -> set[ObjectMention]:
    """The mentions that something else is measured against: B and C in "A is faster than B or C"."""
    if sentence not in document.standards_found:
        document.standards_found[sentence] = _find_standards(document, sentence)
    return document.standards_found[sentence]


def owns(document: Document, mention: ObjectMention, aspect: Span) -> bool:
    """As in "the iPad's screen" and "the screen on my iPad"."""
    start, end = aspect
    is_what_is_judged = start < mention.end and mention.start < end
    return (
        is_what_is_judged
        or _joins(document.wording.owner_to_aspect, document, mention.end, start)
        or _joins(document.wording.aspect_to_owner, document, end, mention.start)
    )
