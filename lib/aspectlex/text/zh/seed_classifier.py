"""The polarity paper's review classifier for Chinese: seed selection from negation. See docs/method.md."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, row_of, shifted
from aspectlex.text.zh.script import simplified

_NEGATORS = "不没"
_ADVERBIALS = "很|太|够|非常|比较|特别|最|十分|那么|怎么"
_GRADED = re.compile(rf"([{_NEGATORS}][是会有]?)?(?:{_ADVERBIALS})([\u4e00-\u9fff]{{1,2}})(?![\u4e00-\u9fff])")
_NEGATION_REACH = 4
_ROUNDS = 3
_LEAST_USES = 5


class _Zones:
    """Texts as runs of Han characters. An item is one character or two, coded as one integer."""

    def __init__(self, texts: Sequence[str]) -> None:
        codes = np.frombuffer(simplified("".join(text + "\n" for text in texts)).encode("utf-32-le"), np.uint32)
        han = (codes >= 0x4E00) & (codes <= 0x9FFF)
        text_of_character = row_of(bounds_of(len(text) + 1 for text in texts))
        opens = han & ~shifted(han, 1)
        wave, negated = np.isin(codes, list(map(ord, _NEGATORS))), np.zeros(len(codes), bool)
        for _ in range(_NEGATION_REACH):
            wave = shifted(wave, 1) & han
            negated |= wave
        two = han & shifted(han, -1)
        places = np.concatenate([np.flatnonzero(han), np.flatnonzero(two)])
        self.items = np.concatenate([codes[han], (codes << 16 | shifted(codes, -1))[two]])
        self.signs, self.text_of_item = np.where(negated[places], -1, 1), text_of_character[places]
        self._zone_of_item, self._text_of_zone = np.cumsum(opens)[places] - 1, text_of_character[opens]
        self._texts = len(texts)

    def scores(self, items: Array, weights: Array) -> Array:
        """Positive zones less negative zones, per text. An item counts by the square of its length."""
        if not len(items):
            return np.zeros(self._texts)
        places = np.searchsorted(items, self.items) % len(items)
        values = (
            np.where(items[places] == self.items, weights[places], 0) * self.signs * np.where(self.items >> 16, 4, 1)
        )
        zones = np.sign(np.bincount(self._zone_of_item, values, len(self._text_of_zone)))
        return np.bincount(self._text_of_zone, zones, self._texts).astype(float)


def select_seeds(texts: Sequence[str]) -> list[str]:
    """Positive seeds: what follows a negated adverbial (不太X) at times, but a plain one (很X) more often."""
    uses = Counter((item, bool(negation)) for text in texts for negation, item in _GRADED.findall(simplified(text)))
    return sorted(item for item, negated in uses if negated and 2 <= uses[item, True] < uses[item, False])


def grow_from_seeds(texts: Sequence[str]) -> tuple[Array, Array]:
    """Sorted items and their weights, after classifying the texts and relearning the items a few times."""
    zones = _Zones(texts)
    items = np.array(sorted(int.from_bytes(seed.encode("utf-16-be")) for seed in select_seeds(texts)), np.uint32)
    weights = np.ones(len(items))
    known, item_numbers = np.unique(zones.items, return_inverse=True)
    for _ in range(_ROUNDS):
        sides = np.sign(zones.scores(items, weights))[zones.text_of_item]
        plain = zones.signs > 0
        counts = [np.bincount(item_numbers[plain & (sides == side)], minlength=len(known)) for side in (1, -1)]
        if not all(count.any() for count in counts):
            break
        positive, negative = (count / count.sum() for count in counts)
        kept = (abs(positive - negative) > (positive + negative) / 2) & (counts[0] + counts[1] >= _LEAST_USES)
        items, weights = known[kept], (positive - negative)[kept]
    return items, weights


def seed_scores(texts: Sequence[str], items: Array, weights: Array) -> Array:
    return _Zones(texts).scores(items, weights)
