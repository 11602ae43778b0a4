"""What a review's layout says, whichever extractor read its words: "Cons: parking", and "Food 5/5"."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby
from typing import NamedTuple

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.text.boilerplate import listed_words
from aspectlex.text.candidates import CANDIDATE_ROW, FULL_LEAN, NO_FEATURE, OVERALL, Analysis, Candidates, Flag, Mark
from aspectlex.text.cleaning import Cleaned
from aspectlex.text.languages import Language
from aspectlex.text.parts import CONS, PROS
from aspectlex.text.tokens import Kind
from aspectlex.text.wordlists import general_words

LISTED_AS = {PROS: "(pro)", CONS: "(con)"}
"""The opinion of a phrase that only stands in a list."""

_LEAN_OF_A_SIDE = FULL_LEAN // 2
"""It decides where the network is unsure, and leaves "Cons: none, the staff were lovely" praise."""
_SURE_LEAN = 0.9 * FULL_LEAN
_LONGEST_PHRASE, _LONGEST_ITEM = 4, 7
_JOINERS = frozenset("-'")
_SCORE = re.compile(r"(?<![\d./])(\d\d?(?:\.\d)?) ?/ ?(5|10)(?![\d/]|\.\d)")
_GOOD_SCORE, _BAD_SCORE = 0.7, 0.45


class _Added(NamedTuple):
    row: tuple[int, ...]
    """As in `CANDIDATE_ROW`, so it starts with its opinion's token."""
    feature: str
    opinion: str
    sign: int


class _Layout:
    def __init__(self, analysis: Analysis, language: Language) -> None:
        self._language, self._tokens, self._marks = language, analysis.tokens, analysis.marks
        self._rows = analysis.candidates.rows
        self._opinion_tokens = self._rows["opinion_token"].copy()
        in_use = np.concatenate([self._opinion_tokens, self._rows["feature_token"]])
        self._taken = np.bincount(in_use, minlength=len(self._tokens))
        self.kept = np.ones(len(self._rows), bool)

    def _within(self, first_token: int, end_token: int) -> slice:
        """The candidates whose opinion starts there."""
        return slice(*np.searchsorted(self._opinion_tokens, [first_token, end_token]))

    def _word(self, token: int) -> str:
        return self._tokens.vocabulary.words[self._tokens.ids[token]]

    def tokens_within(self, review: int, start: int, end: int) -> range:
        first, last = self._tokens.bounds[review : review + 2]
        return range(*(first + np.searchsorted(self._tokens.starts[first:last], [start, end])))

    def _is_in_an_item(self, token: int) -> bool:
        if self._tokens.kinds[token] == Kind.WORD:
            return not self._marks[token] & (Mark.AND | Mark.BUT) and self._word(token) not in self._listed(
                "separators"
            )
        # The hyphen of "check-in" touches the word before it, and a bullet does not.
        follows_word = token > 0 and self._tokens.kinds[token - 1] == Kind.WORD
        return (
            self._word(token) in _JOINERS
            and follows_word
            and self._tokens.ends[token - 1] == self._tokens.starts[token]
        )

    def _listed(self, kind: str) -> frozenset[str]:
        return listed_words(self._language.code, kind)

    def _items(self, tokens: Sequence[int]) -> list[list[int]]:
        return [list(run) for is_item, run in groupby(tokens, self._is_in_an_item) if is_item]

    def list_items(self, tokens: range) -> Iterator[list[int]]:
        """Of each sentence, up to any clause. The commas after one seldom part a list."""
        sentence_of = np.cumsum(self._tokens.opens_sentence[tokens.start : tokens.stop]).tolist()
        for _, sentence in groupby(tokens, lambda token: sentence_of[token - tokens.start]):
            for item in self._items(list(sentence)):
                has_verb = not self._listed("not_in_a_feature").isdisjoint(map(self._word, item))
                if len(item) > (_LONGEST_PHRASE if has_verb else _LONGEST_ITEM):
                    break
                yield item

    def _without_articles(self, item: list[int]) -> list[int]:
        return list(dropwhile(lambda token: self._word(token) in self._listed("articles"), item))

    def _is_plain(self, item: list[int]) -> bool:
        """Whether it could be a short noun phrase."""
        phrase = self._without_articles(item)
        words = [word for word in map(self._word, phrase) if word not in _JOINERS]
        if not 0 < len(words) <= _LONGEST_PHRASE or (self._marks[phrase] & Mark.NEGATOR).any():
            return False
        return self._listed("not_in_a_feature").isdisjoint(words) and any(map(str.isalpha, words[-1]))

    def _phrase(self, item: list[int]) -> list[int]:
        """Nothing, if the item is not plain or has an opinion already."""
        return self._without_articles(item) if self._is_plain(item) and not self._taken[item].any() else []

    def _added(self, phrase: list[int], opinion: str, token: int, span: tuple[int, int], sign: int) -> _Added:
        words, row = list(map(self._word, phrase)), np.zeros((), CANDIDATE_ROW)
        feature = self._language.feature_form(words)
        row["opinion_token"], (row["opinion_start"], row["opinion_end"]) = token, span
        row["feature_token"], row["feature_start"], row["feature_end"] = phrase[0], *self._span(phrase)
        if feature in self._listed("the_whole") or feature in general_words(self._language.code):
            opinion = feature if feature not in self._listed("the_whole") and token == phrase[0] else opinion
            feature, row["feature_token"], row["feature_start"], row["feature_end"] = (
                OVERALL,
                token,
                NO_FEATURE,
                NO_FEATURE,
            )
        # It is a mention whatever the lexicon holds, and no pair for the lexicon to learn.
        row["flags"], row["lean"] = Flag.HEARD | Flag.LOOSE | (0 if sign else Flag.UNASSERTED), sign * FULL_LEAN
        self._taken[phrase] += 1
        return _Added(tuple(row.item()), feature, opinion, sign)

    def _span(self, phrase: list[int]) -> tuple[int, int]:
        return self._tokens.starts[phrase[0]], self._tokens.ends[phrase[-1]]

    def weigh(self, tokens: range, side: int) -> None:
        """The side is evidence on each opinion that the extractor found there."""
        rows = self._rows[self._within(tokens.start, tokens.stop)]
        heard = rows["flags"] & Flag.HEARD > 0
        rows["lean"][heard] = np.clip(rows["lean"][heard].astype(int) + side * _LEAN_OF_A_SIDE, -FULL_LEAN, FULL_LEAN)
        plain = ~heard & (rows["flags"] & (Flag.NEGATED | Flag.COMPLAINT | Flag.CUE_FOR | Flag.CUE_AGAINST) == 0)
        rows["flags"][plain] |= Flag.CUE_FOR if side == PROS else Flag.CUE_AGAINST

    def _drop_guesses(self, item: list[int], side: int) -> None:
        """With no sentence to go by, the network may take a lone noun for an opinion: "Pros: zoom"."""
        own = self._within(item[0], item[-1] + 1)
        rows, words = self._rows[own], list(map(self._word, item))
        is_lone = (rows["feature_start"] == NO_FEATURE) | ~np.isin(rows["feature_token"], item)
        is_sure = (side * rows["lean"].astype(int) >= _SURE_LEAN) & np.isin(
            rows["opinion_start"], self._tokens.starts[item]
        )
        is_guess = is_lone & ~is_sure & (rows["flags"] & Flag.HEARD > 0)
        if (
            len(rows)
            and is_guess.all()
            and self._is_plain(item)
            and not any(map(general_words(self._language.code).get, words))
        ):
            self.kept[own] = False
            np.subtract.at(self._taken, np.concatenate([rows["opinion_token"], rows["feature_token"]]), 1)

    def listed(self, tokens: range, side: int) -> Iterator[_Added]:
        items = list(self.list_items(tokens))
        for item in items:
            self._drop_guesses(item, side)
        for item in items:
            if phrase := self._phrase(item):
                yield self._added(phrase, LISTED_AS[side], phrase[0], self._span(phrase), side)
            else:  # "thin walls" may only describe, but not in a list of cons
                rows = self._rows[self._within(item[0], item[-1] + 1)]
                rows["flags"][rows["flags"] & (Flag.HEARD | Flag.REQUEST) == Flag.HEARD] &= ~np.uint16(Flag.UNASSERTED)

    def scored(self, review: int, text: str) -> Iterator[_Added]:
        """Each score that follows a bare phrase."""
        for score in _SCORE.finditer(text):
            share, tokens = float(score[1]) / int(score[2]), self.tokens_within(review, *score.span())
            if share > 1 or not tokens or self._taken[tokens.start : tokens.stop].any():
                continue
            before = range(max(self._tokens.bounds[review], tokens.start - _LONGEST_ITEM - 1), tokens.start)
            item = (self._items(before) or [[]])[-1]
            is_next = item and text[self._tokens.ends[item[-1]] : score.start()].strip() in ("", ":", "：", "-", "=")
            if is_next and (phrase := self._phrase(item)):
                sign = 1 if share >= _GOOD_SCORE else -1 if share <= _BAD_SCORE else 0
                yield self._added(phrase, f"{score[1]}/{score[2]}", tokens.start, score.span(), sign)


def apply_layout(analysis: Analysis, reviews: Sequence[Cleaned], language: Language) -> None:
    layout, added = _Layout(analysis, language), list[_Added]()
    for number, review in enumerate(reviews):
        if "/5" in review.text or "/10" in review.text:
            added += layout.scored(number, review.text)
        listed: list[_Added] = []
        for start, end, side in review.sections:
            listed += layout.listed(tokens := layout.tokens_within(number, start, end), side)
            layout.weigh(tokens, side)
        if listed:
            # A bare phrase has no word by which the review's classifier could tell that it is a complaint.
            cons = [one.row[0] for one in listed if one.sign == CONS]
            analysis.marks[cons[len(listed) - len(cons) :]] |= Mark.BARE_CON
            added += listed
    if added:
        found, (rows, features, opinions, _) = analysis.candidates, zip(*added, strict=True)
        all_rows: Array = np.concatenate([found.rows, np.array(list(rows), CANDIDATE_ROW)])
        order = np.argsort(all_rows["opinion_token"], kind="stable")
        order = order[np.append(layout.kept, np.ones(len(added), bool))[order]]
        names = [*found.features, *features], [*found.opinions, *opinions]
        analysis.candidates = Candidates(all_rows[order], *([side[n] for n in order.tolist()] for side in names))
