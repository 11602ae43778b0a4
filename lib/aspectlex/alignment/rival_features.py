"""The hashed features from which a review's opinion is told to be about another product.

Names and uncommon words are read only as their kind, so nothing is learnt about any one product or domain.
"""

import zlib
from collections.abc import Iterator

import numpy as np

from aspectlex.alignment.names import Whose
from aspectlex.alignment.signposts import Opinions, Signposts
from aspectlex.base.arrays import Array
from aspectlex.text.product_wording import Clue

BITS = 18
UNUSED = 0
"""The bucket of a feature that an opinion lacks. Its weight is zero."""

_MIX = np.uint64(0x9E3779B97F4A7C15)
_EDGE, _RARE, _CAPITALISED, _NUMBER = range(20, 24)
_OBJECTS = (Clue.THIS, Clue.FORMER, Clue.OTHERS, Clue.APART, Clue.EARLIER, Clue.INSTEAD, *Whose)
_SUBJECTS = (Clue.THIS, Clue.FORMER, Whose.OWN, Whose.RIVAL, Whose.UNSURE, Whose.UNKNOWN)
_AWAY = (Clue.FORMER, Clue.OTHERS, Clue.EARLIER, Whose.RIVAL, Whose.UNSURE)
_WORD_DISTANCES = (1, 3, 6, 12)
_ZONES = (4, 7, 8)  # the greatest `_distance` within the clause, within the sentence, and to the next sentence
_FINE_ZONES = (*_ZONES, 9)
_CLAUSE_BEFORE, _CLAUSE_AFTER, _FURTHER_BACK = 10, 7, 14


def _hashed(name: str, *parts: Array) -> Array:
    mixed = np.array(zlib.crc32(name.encode()), np.uint64).reshape(1)
    for part in parts:
        mixed = (mixed ^ part.astype(np.uint64, copy=False)) * _MIX
        mixed ^= mixed >> np.uint64(29)
    return ((mixed * _MIX) >> np.uint64(64 - BITS)).astype(np.int32)


class RivalFeatures:
    def __init__(self, posts: Signposts, opinions: Opinions, chosen: Array) -> None:
        """Describes the chosen opinions. The others only set their review's mood."""
        words, review = posts.words, opinions.review[chosen]
        self._posts, self._review = posts, review
        self._at = posts.word_at(review, opinions.start[chosen])
        self._end = posts.word_at(review, opinions.end[chosen] - 1)
        self._aspect = posts.word_at(review, opinions.aspect_start[chosen])
        self._sign, self._compares = opinions.sign[chosen] + 1, opinions.compares[chosen]

        others_sum = np.bincount(opinions.review, opinions.sign)[review] - opinions.sign[chosen]
        self._mood = np.clip(others_sum, -2, 2) + 2
        uncommon = np.select(
            [words.is_digit(words.starts), words.is_capital(words.starts)], [_NUMBER, _CAPITALISED], _RARE
        )
        classes = np.where(posts.name_kinds > 0, posts.name_kinds, uncommon).astype(np.uint64)
        self._symbols = np.where(posts.is_common & (posts.name_kinds == 0), words.hashes, classes)

    def _symbol(self, places: Array) -> Array:
        """What stands at each place, or the edge, if that is outside the opinion's review."""
        bounds = self._posts.words.bounds
        inside = (places >= bounds[self._review]) & (places < bounds[self._review + 1])
        return np.where(inside, self._symbols.take(places, mode="clip"), np.uint64(_EDGE))

    def _distance(self, places: Array) -> Array:
        """From the opinion: a band of words within its clause, or else a number of clauses or of sentences."""
        posts, at = self._posts, self._at
        clauses = abs(posts.clause_of[places] - posts.clause_of[at])
        sentences = abs(posts.sentence_of[places] - posts.sentence_of[at])
        in_words = np.searchsorted(_WORD_DISTANCES, abs(places - at))
        return np.select([clauses == 0, sentences == 0], [in_words, 4 + clauses.clip(max=3)], 7 + sentences.clip(max=3))

    def _zone(self, places: Array, zones: tuple[int, ...] = _ZONES) -> Array:
        return np.searchsorted(zones, self._distance(places))

    def _neighbour(self, kinds: tuple[int, ...], step: int) -> tuple[Array, Array, Array]:
        """The kind and the first and last word of the nth signpost of these kinds before (−n) or after (n)."""
        posts = self._posts
        among = np.flatnonzero(np.isin(posts.kind, kinds))
        first, last, kind = (
            np.concatenate([[0], column[among], [0]]) for column in (posts.first, posts.last, posts.kind)
        )
        following = np.searchsorted(first[1:-1], self._at, side="right") + 1
        place = np.clip(following + (step if step < 0 else step - 1), 0, len(first) - 1)
        exists = (kind[place] > 0) & (posts.words.text_of[first[place]] == self._review)
        return kind[place] * exists, np.where(exists, first[place], self._at), np.where(exists, last[place], self._at)

    def _opening(self, opens: Array, number_of: Array) -> Array:
        return np.flatnonzero(opens)[number_of[self._at] - 1]

    def shared(self) -> Iterator[Array]:
        """Features that read no word, so that one language's labels teach them for all."""
        posts, sign, compares, mood = self._posts, self._sign, self._compares, self._mood
        yield _hashed("sign and mood", sign, mood)
        yield _hashed("compares", sign, compares, mood)
        yield _hashed("aspect", posts.name_kinds[self._aspect], self._aspect == self._at)
        yield from self._sequence("any", (*Clue, *Whose))
        yield from self._sequence("object", _OBJECTS)
        yield from self._subject()
        yield from self._since_another()

    def _leads_clause(self, first: Array) -> Array:
        return self._posts.opens_clause[first] | self._posts.opens_clause[first - 1]

    def _sequence(self, group: str, kinds: tuple[int, ...]) -> Iterator[Array]:
        """The three signposts of these kinds before the opinion, and the two after it."""
        kind, first, last = self._neighbour(kinds, -1)
        second, _, second_last = self._neighbour(kinds, -2)
        after, after_first, _ = self._neighbour(kinds, 1)
        zone, second_zone, after_zone = map(self._zone, (last, second_last, after_first))
        yield _hashed(f"{group} before", kind, self._distance(last))
        yield _hashed(f"{group} before, leading", kind, zone, self._leads_clause(first))
        yield _hashed(f"{group} before, sign", kind, zone, self._sign, self._mood)
        yield _hashed(f"{group} before, compares", kind, zone, self._compares)
        yield _hashed(f"{group} second", second, second_zone)
        yield _hashed(f"{group} two before", kind, zone, second, second_zone)
        yield _hashed(f"{group} two adjacent", kind, zone, second, first - second_last <= 2)
        yield _hashed(f"{group} three before", kind, zone, second, self._neighbour(kinds, -3)[0])
        yield _hashed(f"{group} after", after, self._distance(after_first))
        yield _hashed(f"{group} after, sign", after, after_zone, self._sign, self._mood)
        yield _hashed(f"{group} around", kind, zone, after, after_zone)
        yield _hashed(f"{group} two after", after, after_zone, self._neighbour(kinds, 2)[0])

    def _subject(self) -> Iterator[Array]:
        """The last product referred to, and whether a pronoun in the opinion's clause carries it on."""
        clause_of = self._posts.clause_of
        subject, first, last = self._neighbour(_SUBJECTS, -1)
        pronoun, pronoun_first, _ = self._neighbour((Clue.PRONOUN,), -1)
        carried = (pronoun > 0) & (clause_of[pronoun_first] == clause_of[self._at])
        zone, leads_clause = self._zone(last, _FINE_ZONES), self._leads_clause(first)
        yield _hashed("subject", subject, zone, leads_clause)
        yield _hashed("subject, carried", subject, zone, leads_clause, carried)

    def _since_another(self) -> Iterator[Array]:
        """What has come since the last sign of another product, or stood just before it."""
        away, away_first, away_last = self._neighbour(_AWAY, -1)
        zone = self._zone(away_last, _FINE_ZONES)
        for kinds in ((Clue.THIS, Whose.OWN), (Clue.TURN,), (Clue.PRONOUN,), (Clue.THAN,)):
            kind, first, _ = self._neighbour(kinds, -1)
            since = (kind > 0) & (first > away_last)
            just_before = (kind > 0) & ~since & (away_first - first <= 3)
            yield _hashed(f"{kinds[0].name} since another", away, zone, since, just_before)

    def worded(self) -> Iterator[Array]:
        """Features of single words at telling places."""
        posts, at, end, symbol = self._posts, self._at, self._end, self._symbol
        for shift in (-3, -2, -1, 0):
            yield _hashed(f"word {shift}", symbol(at + shift))
            yield _hashed(f"words {shift}", symbol(at + shift - 1), symbol(at + shift))
        for shift in (0, 1, 2):
            yield _hashed(f"end {shift}", symbol(end + shift))
            yield _hashed(f"ends {shift}", symbol(end + shift), symbol(end + shift + 1))
        yield _hashed("compares, next", self._compares, symbol(end + 1), posts.words.ends_clause[end])
        yield _hashed("opinion, closing", symbol(end), posts.words.ends_clause[end])
        yield _hashed("before aspect", symbol(self._aspect - 1))
        clause = self._opening(posts.opens_clause, posts.clause_of)
        sentence = self._opening(posts.opens_sentence, posts.sentence_of)
        for name, opening in (("clause", clause), ("sentence", sentence)):
            yield _hashed(f"{name} opens", symbol(opening))
            yield _hashed(f"{name} opens with", symbol(opening), symbol(opening + 1))

        for group, kinds in (("object", _OBJECTS), ("another", _AWAY)):
            kind, first, last = self._neighbour(kinds, -1)
            zone = self._zone(last)
            yield _hashed(f"{group} is", kind, zone, symbol(first), symbol(last))
            yield _hashed(f"{group} follows", kind, zone, symbol(first - 1))
            yield _hashed(f"{group} follows two", kind, zone, symbol(first - 2))
            yield _hashed(f"{group} precedes", kind, zone, symbol(last + 1))
            yield _hashed(f"{group}, then clause", kind, zone, symbol(clause))
            yield _hashed(f"{group}, then before opinion", kind, zone, symbol(at - 1))
            yield _hashed(f"{group}, then opinion", kind, zone, symbol(at))
        kind, _, last = self._neighbour(_AWAY, -1)
        zone = self._zone(last) * (kind > 0) + (kind > 0)
        for shift in (-2, -1):
            yield _hashed("after another, before opinion", zone, symbol(at + shift))
        yield _hashed("after another, clause opens", zone, symbol(clause))
        kind, first, last = self._neighbour(_OBJECTS, 1)
        zone = self._zone(first)
        yield _hashed("next is", kind, zone, symbol(first), symbol(last))
        yield _hashed("next follows", kind, zone, symbol(first - 1))

    def surrounding(self) -> Iterator[Array]:
        """The words and word pairs of the clause, and of what comes before it, in no order."""
        posts, at = self._posts, self._at[:, None]
        back = at - np.arange(1, _CLAUSE_BEFORE + _FURTHER_BACK + 1)
        ahead = self._end[:, None] + np.arange(1, _CLAUSE_AFTER + 1)
        for side, places in (("before", back), ("after", ahead)):
            exists = (places >= 0) & (places < len(self._symbols))
            places = places * exists
            exists &= posts.words.text_of[places] == self._review[:, None]
            other_clause = posts.clause_of[places] != posts.clause_of[at]
            zone = other_clause.astype(np.int8) + (posts.sentence_of[places] != posts.sentence_of[at])
            symbols = self._symbols[places]
            yield from (_hashed(side, zone, symbols) * exists).T
            pairs = _hashed(f"pair {side}", zone[:, 1:], symbols[:, :-1], symbols[:, 1:]) * exists[:, 1:]
            yield from pairs.T

    def buckets(self) -> Array:
        """A row for each chosen opinion."""
        return np.column_stack([*self.shared(), *self.worded(), *self.surrounding()])
