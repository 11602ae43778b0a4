"""The part that an object plays in its sentence, told from the words right beside it."""

import re

from aspectlex.alignment.document import Document, ObjectMention, Span

_REACH = 40
_DETERMINERS = r"(?:(?:the|a|an|my|our|his|her|this|that|your|old|new|previous|original|first|\w+'s)\s+){0,3}"
_TO_STANDARD = re.compile(
    rf"\s*(?:(?:that|those|the one) )?(?:(?:on|of|in|with) )?{_DETERMINERS}(?:[A-Z]\w* ){{0,2}}|[^，。,.！？；;a-z]{{0,6}}"
)
_LISTED = re.compile(rf",?\s*(?:and|or|/|,|、|和|或者?|与)\s*{_DETERMINERS}")
_OWNS_NEXT = re.compile(r"(?:['’]s?)\s+(?:[\w-]+\s+){0,2}|\s?|的[^，。,.！？；;]{0,2}")
_OWNED_BY_NEXT = re.compile(rf"\s+(?:of|on|in|from)\s+{_DETERMINERS}(?:[A-Z]\w* )?")


def standards(document: Document, sentence: int) -> list[ObjectMention]:
    """The mentions that something else is measured against: B and C in "A is faster than B or C"."""
    found: list[ObjectMention] = []
    words = document.comparative_words(sentence) if sentence in document.mentions_in else []
    for mention in document.mentions_in[sentence] if words else []:
        after_word = any(_joins(_TO_STANDARD, document, end, mention.start) for _, end in words)
        if after_word or (found and _joins(_LISTED, document, found[-1].end, mention.start)):
            found.append(mention)
    return found


def owns(document: Document, mention: ObjectMention, aspect: Span) -> bool:
    """As in "the iPad's screen" and "the screen on my iPad"."""
    return _joins(_OWNS_NEXT, document, mention.end, aspect[0]) or _joins(
        _OWNED_BY_NEXT, document, aspect[1], mention.start
    )


def _joins(pattern: re.Pattern[str], document: Document, start: int, end: int) -> bool:
    return 0 <= end - start <= _REACH and pattern.fullmatch(document.text, start, end) is not None
