"""Where a batch of reviews names a product, and whether that is the review's own item."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from aspectlex.alignment.aliases import KNOWN_NAME, ORDINARY, SURE
from aspectlex.alignment.catalogue import UNNAMED_RIVAL, Catalogue, Object, rival_named
from aspectlex.alignment.clues import Clues
from aspectlex.alignment.taught_names import Standing
from aspectlex.base.arrays import Array, ranges, shifted
from aspectlex.text.phrases import Matches
from aspectlex.text.product_wording import Clue
from aspectlex.text.words import Words

_FURTHER_MODEL = re.compile(r" ?(?:[A-Za-z]{1,4}-?\d{2,4}[A-Za-z]{0,2}|\d{1,4}[A-Za-z]?)(?![\w%\"-]|\.\d)", re.ASCII)
_SETS_APART = (Clue.FORMER, Clue.APART)


class Whose(IntEnum):
    """Whose name it is. The numbers follow those of `Clue`, since both are kinds of signpost."""

    OWN = 10
    RIVAL = 11
    UNSURE = 12  # a product's, where the item's own name is not known
    BYSTANDER = 13
    UNKNOWN = 14  # it only has the shape of a name


class Name(NamedTuple):
    first: int
    """Its first word."""
    last: int
    whose: Whose
    object: Object = UNNAMED_RIVAL
    """What it stands for, if it proves not to be the item."""


class NameFinder:
    def __init__(
        self, words: Words, clues: Clues, is_common: Array, item_ids: Sequence[str | None], catalogue: Catalogue
    ) -> None:
        """`is_common` tells, for each word, whether it is among the language's ordinary words."""
        self._words, self._clues, self._is_common = words, clues, is_common
        self._item_ids, self._catalogue = item_ids, catalogue
        self._covers, self._is_called = cache(catalogue.covers), cache(catalogue.is_called)
        self._may_be_called = cache(catalogue.may_be_called)

    def __call__(self, opens_sentence: Array) -> list[Name]:
        """In text order. The catalogue's names come before the corpus's, and those before guesses from shape."""
        taken = np.zeros(len(self._words), bool)
        names = self._catalogued(taken) + self._taught(taken)
        return sorted(self._with_contrasts_spread(names) + self._shaped(taken, opens_sentence))

    def _written_as_names(self, matches: Matches, certainty: Array, taken: Array) -> Matches:
        """The matches that stand for names, on words not yet taken, which they then take."""
        words, (first, last, _) = self._words, matches
        starts = words.starts[first]
        capitalised = words.is_capital(starts) & (
            words.is_capital(words.starts[last]) | words.is_digit(words.starts[last])
        )
        introduced = self._clues.follows_determiner(first) | (self._clues.leading_to(first) == Clue.THAN)
        is_uncommon = ~self._is_common[first] | words.unspaced[first]
        heads_remark = words.is_among(words.ends[last], ":")
        is_counted = ~words.is_capital(starts) & (words.ends[first] - starts <= 2) & (last > first)  # "a 10" is no A10
        accepted = np.select(
            [certainty == SURE, certainty == KNOWN_NAME, certainty == ORDINARY],
            [
                is_uncommon | ~(is_counted & words.is_digit(words.starts[last])),
                is_uncommon | introduced | (capitalised & ~heads_remark),
                capitalised & (introduced | (last > first)),
            ],
        ).astype(bool)
        continues_name = shifted(accepted, 1) & (first == shifted(last, 1) + 1) & words.joins_next[first - 1]
        kept = Matches(*(column[(accepted | continues_name) & ~taken[first] & ~taken[last]] for column in matches))
        taken[ranges(kept.first, kept.last - kept.first + 1)] = True
        return kept

    def _in_context(self, matches: Matches) -> list[tuple[int, int, int, int, int, int, int]]:
        """Each match with its span, its review and its leading clue. Neighbours are one name: "Nikon", then "L820"."""
        words, (first, last, number) = self._words, matches
        continues = (first == shifted(last, 1) + 1) & words.joins_next[first - 1] & (np.arange(len(first)) > 0)
        closes = ~shifted(continues, -1)
        first, last, number = first[~continues], last[closes], number[closes]
        columns = first, last, number, words.starts[first], words.ends[last], words.text_of[first]
        return list(map(tuple, np.column_stack([*columns, self._clues.leading_to(first)]).tolist()))

    def _catalogued(self, taken: Array) -> list[Name]:
        catalogue, text, names = self._catalogue, self._words.text, []
        matches = catalogue.index.matches(self._words)
        matches = self._written_as_names(matches, catalogue.certainty[matches.number], taken)
        for first, last, alias, start, end, review, clue in self._in_context(matches):
            item_id, target = self._item_ids[review], catalogue.target(alias)
            title, is_item = catalogue.title(item_id), target == catalogue.item(item_id)
            model = None if is_item else _FURTHER_MODEL.match(text, end)
            # The item's brand before a model that the catalogue lacks is another product.
            same_model = not model or model[0].strip().lower() in (title or "")
            if item_id and clue == Clue.THIS:
                whose = Whose.OWN
            elif not item_id or clue in _SETS_APART:
                whose = Whose.RIVAL
            elif same_model and self._covers(alias, item_id, text[start:end]):
                whose = Whose.OWN
            else:
                whose = (
                    Whose.UNSURE if clue != Clue.THAN and self._may_be_called(item_id, text[start:end]) else Whose.RIVAL
                )
            if model and model[0][0] == " " and not taken[last + 1]:
                last += 1
                taken[last] = True
            names.append(Name(first, last, whose, UNNAMED_RIVAL if is_item else target))
        return names

    def _taught(self, taken: Array) -> list[Name]:
        taught, names = self._catalogue.taught, []
        matches = taught.index.matches(self._words)
        matches = self._written_as_names(matches, np.full(len(matches.first), KNOWN_NAME), taken)
        for first, last, number, start, end, review, clue in self._in_context(matches):
            item_id, standing = self._item_ids[review], taught.standings[number]
            written, named = self._words.text[start:end], rival_named(taught.names[number])
            if standing == Standing.BYSTANDER:
                names.append(Name(first, last, Whose.BYSTANDER))
            elif clue == Clue.THIS or self._is_called(item_id, written):
                names.append(Name(first, last, Whose.RIVAL if clue in _SETS_APART else Whose.OWN))
            else:
                is_rival = (
                    clue in (*_SETS_APART, Clue.THAN)
                    or not self._may_be_called(item_id, written)
                    or (not item_id and standing == Standing.RIVAL)
                )
                names.append(Name(first, last, Whose.RIVAL if is_rival else Whose.UNSURE, named))
        return names

    def _with_contrasts_spread(self, names: list[Name]) -> list[Name]:
        """A name that a review measures its item against is a rival's all through that review."""
        firsts = np.array([name.first for name in names], np.int64)
        keys = [(review, name.object) for review, name in zip(self._words.text_of[firsts].tolist(), names, strict=True)]
        compared = {keys[place] for place in np.flatnonzero(self._clues.leading_to(firsts) == Clue.THAN).tolist()}
        return [
            name._replace(whose=Whose.RIVAL) if name.whose == Whose.UNSURE and key in compared else name
            for name, key in zip(names, keys, strict=True)
        ]

    def _shaped(self, taken: Array, opens_sentence: Array) -> list[Name]:
        """Runs of uncommon words that have a capital where none is due, or that stand amid unspaced text."""
        words = self._words
        capital, second_capital = words.is_capital(words.starts), words.is_capital(words.starts + 1)
        odd_case = (capital & ~second_capital & ~opens_sentence) | (second_capital & ~capital)
        has_number = capital & words.is_digit(words.ends - 1)
        foreign = shifted(words.unspaced, 1) & words.has_previous & ~words.is_digit(words.starts)
        shaped = (odd_case | has_number | foreign) & ~self._is_common & ~words.unspaced & ~taken
        continues = shaped & shifted(shaped & words.joins_next, 1)
        first, last = np.flatnonzero(shaped & ~continues), np.flatnonzero(shaped & ~shifted(continues, -1))
        # Such a guess names a rival only where the wording shows a product: "my old Acme", but not "in Chicago".
        is_product = np.isin(self._clues.leading_to(first), (Clue.FORMER, Clue.EARLIER, Clue.THAN, Clue.INSTEAD))
        rows = np.column_stack([first, last, words.starts[first], words.ends[last], is_product]).tolist()
        return [
            Name(first, last, Whose.UNKNOWN, rival_named(words.text[start:end]) if is_product else UNNAMED_RIVAL)
            for first, last, start, end, is_product in rows
        ]
