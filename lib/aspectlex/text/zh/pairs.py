"""Finite-state rules that pair a Chinese opinion with its feature. See `grammar` for the class letters."""

import re

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import ABSENT, NO_FEATURE, OVERALL, Candidate, Flag
from aspectlex.text.wordlists import general_words
from aspectlex.text.zh import grammar as g

LONGEST_FEATURE = 2
_REACH = 10

_OPINION = re.compile(r"(?P<modifiers>[dgmf]{0,6})(?P<opinion>[ale])|(?P<lack>m)f?(?P<absent>n)(?![nv]|[dgmf]*[ale])")
_HEADING = re.compile(r"(?P<feature>[nva]{1,3}):")
_SUBJECT = re.compile(r"(?P<feature>[nv]{1,2})(?:s?[df]*|_)\Z")
_COMPARED = re.compile(r"(?:(?P<feature>[nv]{1,2})f*)?(?P<than>b)[^,._:b]{1,6}\Z")
_LISTED_BEFORE = re.compile(r"(?P<feature>[nv]{1,2})c\Z")
_MODIFIED = re.compile(r"st?(?P<feature>v?n{1,2}|v(?![nv]))")
_OBJECT = re.compile(r"f?t?(?:[nv]{1,2}s)?(?P<feature>n{1,2})")
_BARE_MODIFIED = re.compile(r"(?P<feature>n)(?![nv]|[dgmf]*[ale])")
_CONTINUATION = re.compile(r"[sf]?c?")
_NEXT_CLAUSE = re.compile(r"[sf]{0,2}[,_]c?")

Span = tuple[int, int]


class PairRules:
    def __init__(self, words: list[str], classes: str, supposed: Array, wished: Array) -> None:
        self._words, self._classes = words, classes
        self._supposed, self._wished = supposed.data, wished.data
        self._signs = general_words("zh")
        self.found: list[Candidate] = []

    def sentence(self, start: int, end: int) -> None:
        classes = self._classes
        heading = _HEADING.match(classes, start, end)
        previous: list[Span] = []
        previous_end = heading.end() if heading else start
        for match in _OPINION.finditer(classes, previous_end, end):
            if match["lack"]:
                flags = self._flags(match.start(), match.start(), end) | Flag.PREDICATIVE
                flags |= Flag.CUE_AGAINST if self._words[match.start()] in g.WANTING else 0
                self._add([match.span("absent")], match.start(), ABSENT, flags)
                continue
            opinion = match.start("opinion")
            flags = self._flags(match.start(), opinion, end)
            features, how = self._features(match.start(), opinion, previous_end, end)
            if not features and previous and _CONTINUATION.fullmatch(classes, previous_end, match.start()):
                features = previous  # 外观漂亮大方
            elif not features and heading:
                features = [heading.span("feature")]  # 运行速度：非常快
            elif not features and previous and _NEXT_CLAUSE.fullmatch(classes, previous_end, match.start()):
                features, how = previous, how | Flag.LOOSE  # 屏幕很大，很清晰
            self._add(features, opinion, self._words[opinion], flags | how)
            previous, previous_end = features, match.end()

    def _features(self, start: int, opinion: int, earliest: int, end: int) -> tuple[list[Span], int]:
        """The features that stand right beside an opinion whose modifiers begin at `start`, and how they stand."""
        classes, earliest = self._classes, max(earliest, start - _REACH)
        if compared := _COMPARED.search(classes, earliest, start):  # 屏幕比那款清晰
            flags = Flag.PREDICATIVE | Flag.GRADED | Flag.COMPARATIVE
            flags |= Flag.NEGATED if self._words[compared.start("than")] != "比" else 0
            return [self._trimmed(compared.span("feature"))] if compared["feature"] else [], flags
        subject = _SUBJECT.search(classes, earliest, start)
        if classes[opinion] == g.ATTITUDE and (after := _OBJECT.match(classes, opinion + 1, end)):
            return [after.span("feature")], Flag.PREDICATIVE
        after = _MODIFIED.match(classes, opinion + 1, end)
        if after and (not subject or classes[subject.end("feature") - 1] == g.VERB or classes[start] == g.FILLER):
            return [after.span("feature")], 0
        if subject:
            features = [self._trimmed(subject.span("feature"))]
            while listed := _LISTED_BEFORE.search(classes, earliest, features[-1][0]):
                features.append(self._trimmed(listed.span("feature")))
            return features, Flag.PREDICATIVE
        if after := _BARE_MODIFIED.match(classes, opinion + 1, end):
            return [after.span("feature")], Flag.LOOSE
        return [], Flag.PREDICATIVE

    def _trimmed(self, span: Span) -> Span:
        """Without a leading one-character verb, which is no part of a name."""
        start, end = span
        return (
            (start + 1, end)
            if end - start > 1 and self._classes[start] == g.VERB and len(self._words[start]) == 1
            else span
        )

    def _flags(self, start: int, opinion: int, end: int) -> int:
        words, flags = self._words, 0
        for token in range(start, opinion):
            word, word_class = words[token], self._classes[token]
            if word_class in (g.NEGATOR, g.LACK):
                flags ^= Flag.NEGATED
                flags |= Flag.CUE_FOR | Flag.COMPLAINT if word == "不够" else 0
            elif word_class == g.DEGREE:
                flags |= Flag.GRADED | (Flag.COMPARATIVE if word in g.COMPARATIVE else 0)
                if word in g.ENOUGH:
                    flags |= Flag.CUE_FOR | (Flag.COMPLAINT if flags & Flag.NEGATED else 0)
                # 太 also exclaims (太好了), so unlike "too" it is a hint and no verdict.
                elif word in g.EXCESS | g.MILDLY_AGAINST and not flags & Flag.NEGATED:
                    flags |= Flag.CUE_AGAINST if self._signs.get(words[opinion], 0) <= 0 else 0
        following = words[opinion + 1 : min(opinion + 3, end)]
        if self._supposed[opinion] or self._wished[opinion] or g.QUESTION_ENDS.intersection(following):
            flags |= Flag.UNASSERTED
        return flags

    def _add(self, features: list[Span], opinion: int, form: str, flags: int) -> None:
        for start, end in features:
            feature = "".join(self._words[start:end])
            is_bare_verb = len(feature) == 1 and self._classes[start] == g.VERB  # 洗 in 洗多了 names nothing
            self.found.append(
                Candidate(opinion, opinion + 1, start, end, flags | Flag.LOOSE * is_bare_verb, feature, form)
            )
        if not features and form in self._signs:
            self.found.append(Candidate(opinion, opinion + 1, NO_FEATURE, NO_FEATURE, flags, OVERALL, form))
