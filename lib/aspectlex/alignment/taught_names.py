"""Names that a corpus taught, and that no catalogue has."""

from collections.abc import Mapping
from enum import IntEnum

from aspectlex.text.phrases import PhraseIndex


class Standing(IntEnum):
    BYSTANDER = 0  # hardly ever set against the item: its own name, the shop, the maker of a part
    PRODUCT = 1  # the item in some reviews, and a rival in others
    RIVAL = 2  # often set against the item, and not pointed at as the item


class TaughtNames:
    def __init__(self, standings: Mapping[str, int]) -> None:
        self.index = PhraseIndex(list(standings))
        by_number = dict(zip(self.index.numbers.tolist(), standings, strict=True))
        self.names = [by_number[number] for number in range(len(self.index))]
        self.standings = [Standing(standings[name]) for name in self.names]
