"""The unit of alignment: a review or a thread, with the places of its objects and aspects."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from aspectlex.text.product_wording import ProductWording

Span = tuple[int, int]
_NEAR = 8


class ObjectMention(NamedTuple):
    start: int
    end: int
    object: int
    """Objects are numbered from zero within the document."""


@dataclass
class Document:
    """Offsets are characters of `text`. Mentions and aspects are in text order."""

    text: str
    wording: ProductWording
    sentence_starts: list[int]
    """Of the stretches that the constraints call sentences. A caller who gives spans chooses them."""
    true_sentence_starts: list[int]
    """As the language's tokenizer splits the text. A thread's post may hold several."""
    names: list[str]
    mentions: list[ObjectMention]
    aspects: list[Span]
    polarities: list[int]
    """The sign of each sentence."""
    replies: list[int] | None = None
    """In a thread each sentence is a post, and this is the post that it answers, or −1."""
    speakers: list[int] | None = None
    own: int | None = None
    """The object under review. It is a candidate even if the text never names it."""
    doubts: list[float] | None = None
    """In a review, the probability that each aspect is not the item's."""
    continues: list[bool] | None = None
    """In a review, whether each aspect carries on the passage of the aspect before it."""
    _comparisons: dict[int, list[Span]] = field(default_factory=dict, init=False, repr=False)
    standards_found: dict[int, set[ObjectMention]] = field(default_factory=dict, init=False, repr=False)
    """The cache of `roles.standards`."""

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self.sentence_starts, offset) - 1, 0)

    def sentence_span(self, sentence: int) -> Span:
        starts = self.sentence_starts
        return starts[sentence], starts[sentence + 1] if sentence + 1 < len(starts) else len(self.text)

    def in_one_true_sentence(self, first: int, second: int) -> bool:
        return bisect_right(self.true_sentence_starts, first) == bisect_right(self.true_sentence_starts, second)

    @cached_property
    def mentions_in(self) -> dict[int, list[ObjectMention]]:
        """By sentence, for the sentences that have any."""
        found: dict[int, list[ObjectMention]] = {}
        for mention in self.mentions:
            found.setdefault(self.sentence_at(mention.start), []).append(mention)
        return found

    def mentions_near(self, sentence: int, offset: int) -> list[ObjectMention]:
        """The sentence's few mentions around an offset. Rules read only these, so an endless sentence stays cheap."""
        mentions = self.mentions_in.get(sentence, [])
        place = bisect_right(mentions, offset, key=lambda mention: mention.start)
        return mentions[max(place - _NEAR, 0) : place + _NEAR]

    @cached_property
    def aspects_in(self) -> dict[int, list[int]]:
        """Aspect numbers by sentence, for the sentences that have any."""
        found: dict[int, list[int]] = {}
        for number, (start, _) in enumerate(self.aspects):
            found.setdefault(self.sentence_at(start), []).append(number)
        return found

    @cached_property
    def _object_sentences(self) -> list[int]:
        return sorted(self.mentions_in)

    def previous_sentence(self, sentence: int) -> int | None:
        """The paper's "previous sentence": the last one before this that names an object."""
        place = bisect_right(self._object_sentences, sentence - 1)
        return self._object_sentences[place - 1] if place else None

    def nearest_sentence(self, sentence: int) -> int | None:
        """The nearest other sentence that names an object; of two, the earlier."""
        place = bisect_right(self._object_sentences, sentence)
        near = [self.previous_sentence(sentence), *self._object_sentences[place : place + 1]]
        return min(
            (other for other in near if other is not None), key=lambda other: abs(other - sentence), default=None
        )

    def comparative_words(self, sentence: int) -> list[Span]:
        """A sentence that has one is a comparative sentence."""
        if sentence not in self._comparisons:
            start, end = self.sentence_span(sentence)
            starts = self.true_sentence_starts
            cuts = [start, *starts[bisect_right(starts, start) : bisect_left(starts, end)], end]
            search = self.wording.comparative.finditer
            self._comparisons[sentence] = [word.span() for part in pairwise(cuts) for word in search(self.text, *part)]
        return self._comparisons[sentence]

    def sides(self, sentence: int) -> tuple[int, int] | None:
        """The two objects of a comparative sentence that has just two, one on either side of its comparative word."""
        mentions = self.mentions_in.get(sentence, [])
        if len({mention.object for mention in mentions}) != 2:
            return None
        for start, _ in self.comparative_words(sentence)[:_NEAR]:
            before = {mention.object for mention in mentions if mention.start < start}
            after = {mention.object for mention in mentions if mention.start >= start}
            if len(before) == len(after) == 1:
                return before.pop(), after.pop()
        return None
