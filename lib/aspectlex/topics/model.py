"""One language's topics in one domain, in the form that applies them to mentions."""

import io
import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import OVERALL
from aspectlex.topics.centres import NOWHERE, Centres
from aspectlex.topics.meaning import Meanings, meanings_of
from aspectlex.topics.points import Wordings, nearest_points, wordings_of
from aspectlex.topics.said import Said
from aspectlex.topics.space import Space


def topic_numbers(meanings: Meanings, centres: Centres, names: list[str | None]) -> Array:
    """Bare verdicts have the number after the last name's. A dropped topic's mentions are `NOWHERE`."""
    topics = centres.topics_of(meanings.vectors)[0]
    topics[np.isin(topics, [number for number, name in enumerate(names) if name is None])] = NOWHERE
    return np.where(meanings.is_bare, len(names), topics)


@dataclass
class Topics:
    space: Space
    centres: Centres
    names: list[str | None]
    """None for a topic that was dropped."""
    leaders: Wordings
    point_names: list[str | None]
    synonyms: dict[str, str]
    """Features that mean the same as a commoner one."""

    def __call__(self, said: Said) -> tuple[pa.Array, pa.Array]:
        """Each mention's topic and point."""
        meanings = meanings_of(said, self.space)
        topics = topic_numbers(meanings, self.centres, self.names)
        wordings, wording_of = wordings_of(said, meanings, self.space, topics, self.centres.middles)
        points = nearest_points(wordings, self.leaders)[wording_of]
        return _named([*self.names, OVERALL], topics), _named(self.point_names, points)

    def to_bytes(self) -> bytes:
        space, centres, leaders = self.space, self.centres, self.leaders
        words = json.dumps([space.language, self.names, self.point_names, self.synonyms])
        exact = [np.frombuffer(words.encode(), np.uint8), space.hashes, space.vectors, space.projection]
        exact += [centres.topic_of_place, leaders.groups]
        whole = [centres.places, centres.middles, leaders.features, leaders.opinions]
        content = io.BytesIO()
        for array in (*exact, *(array.astype(np.int16) for array in whole)):  # an .npz would hold the time of writing
            np.save(content, array)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Topics:
        stream = io.BytesIO(content)
        words, hashes, vectors, projection, topic_of_place, groups = (np.load(stream) for _ in range(6))
        places, middles, features, opinions = (np.load(stream).astype(np.float32) for _ in range(4))
        language, names, point_names, synonyms = json.loads(words.tobytes())
        space, centres = Space(language, hashes, vectors, projection), Centres(places, topic_of_place, middles)
        return cls(space, centres, names, Wordings(groups, features, opinions), point_names, synonyms)


def _named(names: list[str | None], numbers: Array) -> pa.Array:
    return pa.array(names, pa.string()).take(pa.array(numbers, mask=numbers == NOWHERE))
