"""Learn a domain's topics from a sample and a frame.

A topic that is found is first written into the frame, as a name and phrases, and is then fitted like a given one. So
the topics depend on the sample and the final frame alone, and that frame is all that must be kept.
"""

from collections.abc import Collection

import numpy as np

from aspectlex.text.languages import language_writing
from aspectlex.topics.centres import NOWHERE, Centres, Outline, fit_centres
from aspectlex.topics.discovery import are_large_enough, first_groups, further_groups
from aspectlex.topics.frame import DomainFrame
from aspectlex.topics.general import general_words
from aspectlex.topics.model import Topics, topic_numbers
from aspectlex.topics.naming import Describer
from aspectlex.topics.points import learn_points
from aspectlex.topics.product_words import product_words
from aspectlex.topics.said import Said
from aspectlex.topics.sample import Sample, bounded
from aspectlex.topics.space import learn_space
from aspectlex.topics.synonyms import learn_synonyms

_MOST_TOPICS = 60

Phrases = dict[str, list[str]]


def _is_in(language: str, name: str, phrases: list[str]) -> bool:
    """A stray foreign word among a topic's phrases does not put it in another language."""
    languages = [language_writing(text).code for text in phrases or [name]]
    return languages.count(language) >= min(3, len(languages) / 2)


def _outlines(topics: Phrases) -> list[Outline]:
    return [Outline(name, phrases) for name, phrases in sorted(topics.items())]


def _centres(sample: Sample, topics: Phrases) -> Centres:
    return fit_centres(sample, _outlines(topics))


def _further_topics(sample: Sample, describe: Describer, centres: Centres, known: Phrases, taken: set[str]) -> Phrases:
    """Those that hold enough mentions once they are written down and fitted."""
    groups = further_groups(sample, centres, _outlines(known)) if known else first_groups(sample)
    language, new = sample.space.language, Phrases()
    largest_first = np.argsort(-np.bincount(groups[groups != NOWHERE]), kind="stable")
    for group in largest_first[: max(_MOST_TOPICS - len(known), 0)]:
        if (described := describe(groups == group, {*taken, *new})) and _is_in(language, *described):
            new[described[0]] = described[1]
    if not new:
        return new
    names = sorted(known | new)
    topics = np.where(sample.meanings.is_bare, NOWHERE, _centres(sample, known | new).topics_of(sample.vectors)[0])
    stands = dict(zip(names, are_large_enough(sample, topics, len(names)), strict=True))
    return {name: phrases for name, phrases in new.items() if stands[name]}


def learn_topics(
    said: Said, language: str, frame: DomainFrame, names: Collection[str] = (), taken: Collection[str] = ()
) -> tuple[Topics, Phrases]:
    """With the topics that were found beside the frame's, under names not `taken`. `names` are words for products."""
    every = frame.topics | frame.drop
    given = {name: phrases for name, phrases in every.items() if _is_in(language, name, phrases)}
    said = bounded(said)
    terms = [*said.feature_terms[0], *said.opinion_terms[0], *(text for own in given.values() for text in own)]
    silent = product_words(said, general_words(language), names)
    sample = Sample(said, learn_space(said.parses, language, silent, terms))
    synonyms = learn_synonyms(sample)
    describe = Describer(sample, synonyms)

    found: Phrases = {}
    centres = _centres(sample, given)
    while new := _further_topics(sample, describe, centres, given | found, {*every, *found, *taken}):
        found |= new
        centres = _centres(sample, given | found)

    topic_names = [None if name in frame.drop else name for name in sorted(given | found)]
    topics = topic_numbers(sample.meanings, centres, topic_names)
    leaders, point_names = learn_points(sample, topics, centres.middles, frozenset(frame.points))
    return Topics(sample.space, centres, topic_names, leaders, list(point_names), synonyms), found
