"""The bounded sample of a domain's mentions that its topics are learnt from."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.base.schemas import POLARITY_OF_SIGN
from aspectlex.text.forms import plain_form
from aspectlex.topics.meaning import meanings_of
from aspectlex.topics.said import REQUESTED, Said
from aspectlex.topics.space import Space

_MOST_COMPLAINTS, _MOST_OTHERS = 16_000, 8000
_COMPLAINT_SHARE = 0.8
_LEAD_IN = 24
_LONGEST_NAME = 48


def bounded(said: Said) -> Said:
    """The first so many complaints and requests, and the first so many of the rest."""
    wanting = np.isin(said.sides, (-1, REQUESTED))
    rows = np.union1d(np.flatnonzero(wanting)[:_MOST_COMPLAINTS], np.flatnonzero(~wanting)[:_MOST_OTHERS])
    return Said(said.parses, said.chosen[rows], said.signs[rows], said.features.take(rows))


class Sample:
    def __init__(self, said: Said, space: Space) -> None:
        self.said, self.space, self.general = said, space, space.general
        self.meanings = meanings_of(said, space)
        self.vectors = self.meanings.vectors
        self._tidied: dict[str, str] = {}

    @cached_property
    def weights(self) -> Array:
        """Complaints and requests shape the topics most, however many reviews only praise. Verdicts shape none."""
        telling, wanting = ~self.meanings.is_bare, np.isin(self.said.sides, (-1, REQUESTED))
        wanted, others = np.count_nonzero(telling & wanting), np.count_nonzero(telling & ~wanting)
        others_weight = np.clip(wanted / max(int(others), 1) * (1 - _COMPLAINT_SHARE) / _COMPLAINT_SHARE, 0.1, 1)
        return (telling * np.where(wanting, 1, others_weight)).astype(np.float32)

    @cached_property
    def is_told(self) -> Array:
        """Whether each mention's feature tells anything."""
        return self.meanings.features.any(axis=1)[self.said.feature_terms[1]]

    @cached_property
    def is_judged(self) -> Array:
        """Whether its opinion tells more than a verdict."""
        return self.meanings.opinions.any(axis=1)[self.said.opinion_terms[1]]

    @cached_property
    def is_verdict(self) -> Array:
        (opinions, opinion_of), verdicts = self.said.opinion_terms, set(self.general.verdicts.tolist())
        return np.array([not verdicts.isdisjoint(words) for words in self.general.tokens(opinions)], bool)[opinion_of]

    def _written(self, row: int, start: int, end: int) -> str:
        return self.said.parses.documents[self.said.reviews[row]][max(start, 0) : end]

    def _tidy(self, text: str) -> str:
        if text not in self._tidied:
            words = plain_form(text).replace("’", "'").split()
            self._tidied[text] = " ".join(word for word in words if word not in self.general.fillers)
        return self._tidied[text]

    def feature_as_written(self, row: int) -> str:
        found = self.said.candidates[row]
        return self._tidy(
            self._written(row, found["feature_start"], found["feature_end"]) * self.said.named[row].item()
        )

    def opinion_as_written(self, row: int) -> str:
        """With the "too" or "not" that leads it."""
        start, end = (self.said.candidates[row][name] for name in ("opinion_start", "opinion_end"))
        lead_in = self.general.lead_in.search(self._written(row, start - _LEAD_IN, start).lower())
        opinion = self._tidy((lead_in[0] if lead_in else "") + self._written(row, start, end))
        lacks_denial = self.said.negated[row] and not lead_in and self.said.sides[row] != REQUESTED
        return self.general.denied.format(opinion) if lacks_denial else opinion

    def as_written(self, row: int) -> str:
        """The feature and the opinion in the writer's order. A feature that tells nothing is left out."""
        opinion, found = self.opinion_as_written(row), self.said.candidates[row]
        if not self.is_told[row]:
            return opinion
        feature = self.feature_as_written(row)
        if feature in opinion:
            return opinion
        parts = (feature, opinion) if found["feature_start"] < found["opinion_start"] else (opinion, feature)
        return self.general.space.join(parts)

    def point_names(self, rows: Array) -> list[str]:
        """What the mentions of one wording could be called, the best first."""
        side = int(self.said.sides[rows[0]])
        if self.is_judged[rows[0]] or not self.is_told[rows[0]] or side == REQUESTED:
            return by_use(map(self.as_written, rows))
        # It gathers mild and harsh words alike, so no one writer's would be true of it.
        kinds = [POLARITY_OF_SIGN[side], *["vague"] * (side < 0)]
        kinds = kinds if self.is_verdict[rows].mean() >= 0.5 else kinds[::-1]
        features = by_use(map(self.feature_as_written, rows))
        return [self.general.in_general[kind].format(feature) for kind in kinds for feature in features]


def by_use(spellings: Iterable[str]) -> list[str]:
    """Those that can serve as a name, the commonest first."""
    counts = Counter(text for text in spellings if 0 < len(text) <= _LONGEST_NAME and text.isprintable())
    return sorted(counts, key=lambda text: (-counts[text], len(text), text))
