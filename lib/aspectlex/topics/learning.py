"""Learn a domain's topics from a sample and a frame.

A topic that is found is first written into the frame, as a name and phrases, and is then fitted like a given one. So
the topics depend on the sample and the final frame alone, and that frame is all that must be kept.
"""

from collections.abc import Collection

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.text.languages import language_writing
from aspectlex.topics.centres import NOWHERE, fit_centres
from aspectlex.topics.discovery import new_groups
from aspectlex.topics.frame import DomainFrame
from aspectlex.topics.model import Topics, topic_numbers
from aspectlex.topics.naming import Describer
from aspectlex.topics.points import learn_points
from aspectlex.topics.said import Said
from aspectlex.topics.sample import Sample
from aspectlex.topics.space import learn_space
from aspectlex.topics.synonyms import learn_synonyms

_MOST_TOPICS = 60
_NAME_HELPS_BELOW = 10
"""A topic with fewer phrases counts its name as one. So renaming a found topic moves no mention."""

Phrases = dict[str, list[str]]


def _is_in(language: str, name: str, phrases: list[str]) -> bool:
    """A stray foreign word among a topic's phrases does not put it in another language."""
    languages = [language_writing(text).code for text in phrases or [name]]
    return languages.count(language) >= min(3, len(languages) / 2)


def _centres(sample: Sample, topics: Phrases) -> Array:
    return fit_centres(sample, [own + [name] * (len(own) < _NAME_HELPS_BELOW) for name, own in sorted(topics.items())])


def learn_topics(
    said: Said, language: str, frame: DomainFrame, names: Collection[str] = (), taken: Collection[str] = ()
) -> tuple[Topics, Phrases]:
    """With the topics that were found beside the frame's, under names not `taken`. `names` are words for products."""
    every = frame.topics | frame.drop
    given = {name: phrases for name, phrases in every.items() if _is_in(language, name, phrases)}
    terms = [*said.feature_terms[0], *said.opinion_terms[0], *(text for own in given.values() for text in own)]
    sample = Sample(said, learn_space(said.parses, language, names, terms))
    synonyms = learn_synonyms(sample)
    describe = Describer(sample, synonyms)

    found: Phrases = {}
    centres, known = _centres(sample, given), -1
    while known < len(found) and len(given) + len(found) < _MOST_TOPICS:
        known, groups = len(found), new_groups(sample, centres)
        for group in np.argsort(-np.bincount(groups[groups != NOWHERE]), kind="stable"):
            if (described := describe(groups == group, {*every, *found, *taken})) and _is_in(language, *described):
                found[described[0]] = described[1]
        centres = _centres(sample, given | found) if known < len(found) else centres

    centres = np.vstack([centres, np.zeros_like(centres, shape=(1, centres.shape[1]))])
    topic_names = [None if name in frame.drop else name for name in sorted(given | found)]
    topics = topic_numbers(sample.meanings, centres)
    topics[np.isin(topics, [number for number, name in enumerate(topic_names) if name is None])] = NOWHERE
    leaders, point_names = learn_points(sample, topics, centres, frozenset(frame.points))
    return Topics(sample.space, centres, topic_names, leaders, list(point_names), synonyms), found
