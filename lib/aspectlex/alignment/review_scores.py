"""The objective of a review's program: its doubts divide the item from the rest, and position chooses the rival."""

from collections.abc import Sequence

from aspectlex.alignment.constraints import LEAST_DOUBT
from aspectlex.alignment.document import Document
from aspectlex.alignment.network import ChoiceNetwork
from aspectlex.alignment.program import Scores
from aspectlex.alignment.roles import standards

OWN, UNNAMED = 0, 1
"""The numbers of the two objects that every review has."""

_SENTENCES_REACHED = 3
_OUT_OF_FAVOUR = 0.9  # so that the choice among rivals yields to a passage


def _rivals_in_sight(document: Document, offset: int) -> set[int]:
    """Those of the aspect's own sentence, or else of the nearest before it. A standard is not what is talked of."""
    sentence = document.sentence_at(offset)
    for earlier in range(sentence, max(sentence - _SENTENCES_REACHED, -1), -1):
        mentions = [m for m in document.mentions_near(earlier, offset) if m.object != OWN]
        if subjects := {m.object for m in mentions if m not in standards(document, earlier)}:
            return subjects
    return {UNNAMED}


def _candidates(document: Document) -> list[set[int]]:
    """For each aspect, the rivals that may be its favourite. It matters only to those in doubt."""
    has_names = len(document.names) > UNNAMED + 1
    return [
        _rivals_in_sight(document, start) if has_names and doubt >= LEAST_DOUBT else {UNNAMED}
        for (start, _), doubt in zip(document.aspects, document.doubts or [], strict=True)
    ]


def review_scores(documents: Sequence[Document], network: ChoiceNetwork) -> list[Scores]:
    """The network, which is costly, is asked only about reviews in which an aspect has several rivals in sight."""
    in_sight = list(map(_candidates, documents))
    torn = [number for number, rivals in enumerate(in_sight) if any(len(some) > 1 for some in rivals)]
    chances = dict(zip(torn, network.probabilities([documents[n] for n in torn]) if torn else [], strict=True))

    def row(number: int, aspect: int, doubt: float) -> list[float]:
        rivals = sorted(in_sight[number][aspect])
        favourite = max(rivals, key=chances[number][aspect].__getitem__) if len(rivals) > 1 else rivals[0]
        scores = [doubt * _OUT_OF_FAVOUR] * len(documents[number].names)
        scores[OWN], scores[favourite] = 1 - doubt, doubt
        return scores

    return [
        [row(number, aspect, doubt) for aspect, doubt in enumerate(document.doubts or [])]
        for number, document in enumerate(documents)
    ]
