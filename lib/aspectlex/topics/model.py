"""One language's topics in one domain, in the form that applies them to mentions."""

import io
import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import OVERALL
from aspectlex.topics.centres import NOWHERE, nearest
from aspectlex.topics.meaning import Meanings, meanings_of
from aspectlex.topics.points import Wordings, nearest_points, wordings_of
from aspectlex.topics.said import Said
from aspectlex.topics.space import Space


def topic_numbers(meanings: Meanings, centres: Array) -> Array:
    """The last centre is that of bare verdicts."""
    return np.where(meanings.is_bare, len(centres) - 1, nearest(meanings.vectors, centres)[0])


@dataclass
class Topics:
    space: Space
    centres: Array
    """A row for each name, and a last one of zeros for `OVERALL`."""
    names: list[str | None]
    """None for a topic that was dropped."""
    leaders: Wordings
    point_names: list[str | None]
    synonyms: dict[str, str]
    """Features that mean the same as a commoner one."""

    def __call__(self, said: Said) -> tuple[pa.Array, pa.Array]:
        """Each mention's topic and point."""
        meanings = meanings_of(said, self.space)
        topics = topic_numbers(meanings, self.centres)
        topics[np.isin(topics, [number for number, name in enumerate(self.names) if name is None])] = NOWHERE
        wordings, wording_of = wordings_of(said, meanings, self.space, topics, self.centres)
        points = nearest_points(wordings, self.leaders)[wording_of]
        return _named([*self.names, OVERALL], topics), _named(self.point_names, points)

    def to_bytes(self) -> bytes:
        words = {"language": self.space.language, "names": self.names, "points": self.point_names}
        arrays = {
            "words": np.frombuffer(json.dumps(words | {"synonyms": self.synonyms}).encode(), np.uint8),
            "hashes": self.space.hashes,
            "vectors": self.space.vectors,
            "projection": self.space.projection,
            "centres": self.centres.astype(np.int16),
            "groups": self.leaders.groups,
            "features": self.leaders.features.astype(np.int16),
            "opinions": self.leaders.opinions.astype(np.int16),
        }
        content = io.BytesIO()
        for array in arrays.values():  # an .npz would hold the time of writing
            np.save(content, array)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Topics:
        stream = io.BytesIO(content)
        text, hashes, vectors, projection, centres, groups, features, opinions = (np.load(stream) for _ in range(8))
        words = json.loads(text.tobytes())
        return cls(
            Space(words["language"], hashes, vectors, projection),
            centres.astype(np.float32),
            words["names"],
            Wordings(groups, features.astype(np.float32), opinions.astype(np.float32)),
            words["points"],
            words["synonyms"],
        )


def _named(names: list[str | None], numbers: Array) -> pa.Array:
    return pa.array(names, pa.string()).take(pa.array(numbers, mask=numbers == NOWHERE))
