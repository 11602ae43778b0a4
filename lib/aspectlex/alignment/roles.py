"""The part that an object plays in its sentence, told from the words right beside it."""

import re
from bisect import bisect_left, bisect_right

from aspectlex.alignment.document import Document, ObjectMention, Span

_REACH, _LONGEST_SENTENCE = 40, 1000
_DETERMINERS = (
    r"(?:(?:the|a|an|my|our|his|her|this|that|your|any|most|other|some|old|new|previous|original|first|\w+'s)\s+){0,3}"
)
_TO_STANDARD = re.compile(
    rf"\s*(?:(?:that|those|the one) )?(?:(?:on|of|in|with) )?{_DETERMINERS}(?:[A-Z]\w* ){{0,2}}"
    r"|[^，。,.！？；;a-z比]{0,8}"
)
_PEERS = re.compile(
    r"同[等一级类价样]|该级|[其别][他它的]|一般|普通|(?:most|many|any|all|other|previous|earlier|its) ", re.IGNORECASE
)
_FIELD = re.compile(r"[里中]面?[^，。,]{0,10}最")  # the field of a superlative
_STOP = re.compile(r"[。！？!?]|\. ")
_LISTED = re.compile(rf",?\s*(?:and|or|/|[,，、和与及]|或者?|甚至是?)\s*{_DETERMINERS}")
_OWNS_NEXT = re.compile(r"(?:['’]s?)\s+(?:[\w-]+\s+){0,2}|\s?|的[^，。,.！？；;]{0,2}")
_OWNED_BY_NEXT = re.compile(rf"\s+(?:of|on|in|from)\s+{_DETERMINERS}(?:[A-Z]\w* )?")

_TOPIC_REACH = 100
_PREDICATES = re.compile(
    r"(?: \w+)?,? (?:which |that )?(?:also |just |still |only |\w+ly )?"
    r"(?:is|was|are|were|has|had|have|does|did|would|could|can|took|felt"
    r"|\w+n['’]t|\w{2,}(?:[^su]s|ed))\b|['’]s |[\u4e00-\u9fff]"
)
_GOVERNED = re.compile(rf"\b(?:to|from|like|for|at|between|as|over|about|by)\s+{_DETERMINERS}\Z")
_SETTING = re.compile(rf"\W*(?:with|on)\s+{_DETERMINERS}", re.IGNORECASE)
_TURNS_AWAY = re.compile(
    r"\b(?:this|these|so|however|whereas|now|(?<!which )(?<!that )(?:I|we|you)"
    r"|but(?! its?\b| (?:was|is|has|had)\b))\b|[;)]|这|但|现在",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(r"\b(?:which|its|it (?:was|had|broke|died)|because it)\b")
_THEN_IT = re.compile(r"\w* (?:it|them)\b")
_PRONOUN_FIRST = re.compile(r"\W*(?:(?:but|and|while)\s+)?(?:its|it|that one)\b|它", re.IGNORECASE)
_PAST = re.compile(r"\b(?:was|were|had|did|took|kept|broke|died|froze|stopped|worked)\b|以前|之前|当时|原来")


def _follows(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    """Bounded, since to a pattern, Chinese with no punctuation is one endless word."""
    return pattern.match(text, start, start + _TOPIC_REACH)


def standards(document: Document, sentence: int) -> set[ObjectMention]:
    """The mentions that something else is measured against: B and C in "A is faster than B or C"."""
    if sentence not in document.standards_found:
        found = document.standards_found[sentence] = set()
        mentions, previous = document.mentions_in.get(sentence, []), ObjectMention(0, 0, -1)
        word_ends = sorted(end for _, end in document.comparative_words(sentence)) if mentions else []
        for mention in mentions:
            since_previous = word_ends[bisect_left(word_ends, previous.end) : bisect_right(word_ends, mention.start)]
            after_word = any(_joins(_TO_STANDARD, document, end, mention.start) for end in since_previous)
            listed = previous in found and _joins(_LISTED, document, previous.end, mention.start)
            peers = _PEERS.match(document.text, mention.start, mention.end) or _FIELD.match(document.text, mention.end)
            if after_word or listed or peers:
                found.add(mention)
            previous = mention
    return document.standards_found[sentence]


def in_one_sentence(document: Document, first: int, second: int) -> bool:
    """In a thread, the document's "sentences" are whole posts."""
    return abs(first - second) <= _LONGEST_SENTENCE and not _STOP.search(
        document.text, min(first, second), max(first, second)
    )


def owns(document: Document, mention: ObjectMention, aspect: Span) -> bool:
    """As in "the iPad's screen" and "the screen on my iPad"."""
    if aspect[0] < mention.end and mention.start < aspect[1]:  # the name is itself what is judged
        return True
    return _joins(_OWNS_NEXT, document, mention.end, aspect[0]) or _joins(
        _OWNED_BY_NEXT, document, aspect[1], mention.start
    )


def _joins(pattern: re.Pattern[str], document: Document, start: int, end: int) -> bool:
    return 0 <= end - start <= _REACH and pattern.fullmatch(document.text, start, end) is not None


def topic(document: Document, sentence: int, aspect: Span) -> int | None:
    """The object that the words before an aspect are talking about, if they show one."""
    text, (start, end) = document.text, document.sentence_span(sentence)
    mentions = document.mentions_near(sentence, aspect[0])
    if owners := [mention for mention in mentions if owns(document, mention, aspect)]:
        return owners[-1].object
    measured_against = standards(document, sentence)
    if before := [m for m in mentions if m.end <= aspect[0] and m not in measured_against]:
        last = before[-1]
        if aspect[0] - last.end > _TOPIC_REACH or _TURNS_AWAY.search(text, last.end, aspect[0]):
            return None
        is_subject = _follows(_PREDICATES, text, last.end) and not _GOVERNED.search(
            text, max(last.start - _REACH, 0), last.start
        )
        is_setting = _joins(_SETTING, document, start, last.start)
        refers_back = _REFERS_BACK.search(text, last.end, aspect[1]) or (
            _follows(_THEN_IT, text, aspect[1])
            and text[aspect[0] : aspect[1]].endswith("ed")  # "had a D90 and loved it"
        )
        return last.object if is_subject or is_setting or refers_back else None
    # "Its focus was slow" continues the sentence before, if that one left the reader with one object.
    earlier = document.mentions_near(sentence - 1, start)
    opener = earlier and aspect[0] - start <= _LONGEST_SENTENCE and _follows(_PRONOUN_FIRST, text, start)
    if earlier and opener and not _TURNS_AWAY.search(text, opener.end(), max(aspect[0], opener.end())):
        subjects = [m for m in earlier if m not in standards(document, sentence - 1)]
        if _PAST.search(text, start, min(end, aspect[1] + _REACH)):
            subjects = [m for m in subjects if m.object != document.own]
        elif not (subjects and _follows(_PREDICATES, text, subjects[-1].end)):
            return None
        return subjects[-1].object if subjects else None
    return None
