"""Take words out of learnt topics, for `forget`."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from aspectlex.text.languages import language_writing
from aspectlex.topics.frame import DomainFrame, Frame
from aspectlex.topics.general import hashes_of
from aspectlex.topics.model import Topics


def _words(text: str) -> list[str]:
    """With the text itself, since common words can make a phrase that only one person wrote."""
    return [text, *filter(str.isalnum, language_writing(text).tokenizer()([text]).words())]


def _texts(topics: Iterable[Topics], frame: Frame) -> Iterator[str]:
    for own in (frame, *frame.domain.values()):
        yield from own.points
        yield from (text for name, phrases in (own.topics | own.drop).items() for text in (name, *phrases))
    for learnt in topics:
        yield from filter(None, (*learnt.names, *learnt.point_names, *learnt.synonyms, *learnt.synonyms.values()))


def wording_of(topics: Iterable[Topics], frame: Frame) -> set[str]:
    """Every name and phrase that they hold, and each word of those."""
    return {word for text in set(_texts(topics, frame)) for word in _words(text)} - {""}


@dataclass
class Eraser:
    erased: Collection[str]
    frame: Frame

    def stays(self, text: str) -> bool:
        return not any(word in self.erased for word in _words(text))

    def topic_name(self, name: str) -> str | None:
        """A topic that loses its name takes its first phrase that is left, and names no other."""
        if self.stays(name):
            return name
        listed = [own.topics | own.drop for own in (self.frame, *self.frame.domain.values())]
        phrases = (phrase for own in listed for phrase in own.get(name, []) if phrase.strip() and self.stays(phrase))
        return next((phrase for phrase in phrases if not any(phrase in own for own in listed)), None)

    def _section[Section: DomainFrame](self, own: Section) -> Section:
        def left(topics: dict[str, list[str]]) -> dict[str, list[str]]:
            named = ((self.topic_name(name), phrases) for name, phrases in topics.items())
            return {name: list(filter(self.stays, phrases)) for name, phrases in named if name}

        points = list(filter(self.stays, own.points))
        return own.model_copy(update={"topics": left(own.topics), "drop": left(own.drop), "points": points})

    def frame_left(self) -> Frame:
        domains = {name: self._section(own) for name, own in self.frame.domain.items()}
        return self._section(self.frame).model_copy(update={"domain": domains})

    def topics_left(self, topics: Topics) -> Topics:
        kept = ~np.isin(topics.space.hashes, hashes_of(self.erased))
        return replace(
            topics,
            space=replace(topics.space, hashes=topics.space.hashes[kept], vectors=topics.space.vectors[kept]),
            names=[name and self.topic_name(name) for name in topics.names],
            point_names=[name if name and self.stays(name) else None for name in topics.point_names],
            synonyms={form: name for form, name in topics.synonyms.items() if self.stays(form) and self.stays(name)},
        )
