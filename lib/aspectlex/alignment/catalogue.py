"""Products and their families, and which of them a name stands for."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.alignment.aliases import ORDINARY, SURE, Alias, aliases_of, is_camel_case, name_tokens
from aspectlex.alignment.phrase_index import PhraseIndex, phrase_hashes
from aspectlex.base.arrays import Array

_BRANDS_OF_A_GENERIC_WORD = 3
_WORD = re.compile(r"[a-z]+|[0-9]+|[^\W_]")
_REVIEWS_TO_INFER = 10
FAMILY_PREFIX = "family:"


class Product(NamedTuple):
    id: str
    name: str | None = None
    aliases: tuple[str, ...] = ()
    parent: str | None = None


class Object(NamedTuple):
    """What a mention is charged to: a product, the parent of some variants, or a family."""

    id: str | None
    name: str | None


NO_OBJECT = Object(None, None)


def _generic_words(names: Iterable[list[str]]) -> set[str]:
    """Words such as "Android" that many brands put in their titles. "iPad" is spared by mostly leading them."""
    brands: dict[str, set[str]] = defaultdict(set)
    lead: Counter[str] = Counter()
    for tokens in names:
        for place, token in enumerate(tokens):
            word = token.lower()
            lead[word] += 1 if place == 0 or (place == 1 and is_camel_case(token)) else -1
            if place and word.isalpha() and len(brands[word]) < _BRANDS_OF_A_GENERIC_WORD:
                brands[word].add(tokens[0].lower())
    return {word for word, users in brands.items() if len(users) == _BRANDS_OF_A_GENERIC_WORD and lead[word] < 0}


class _Use(NamedTuple):
    alias: Alias
    object: int
    tokens: list[str]
    """Of the product's name; empty for an alias that the user gave."""


def _without_accessories(uses: list[_Use]) -> list[_Use]:
    """An "iPad stand" is no iPad, if the name stands alone in another maker's title, which has no "stand"."""
    if given := [use for use in uses if not use.tokens]:
        return given
    owners = [use.tokens for use in uses if not use.alias.next_word]
    known = {token.lower() for tokens in owners for token in tokens}
    makers = {tokens[0].lower() for tokens in owners}

    def is_accessory(use: _Use) -> bool:
        return bool(use.alias.next_word) and use.alias.next_word not in known and use.tokens[0].lower() not in makers

    return [use for use in uses if use.alias.is_specific or not owners or not is_accessory(use)]


class Catalogue:
    def __init__(
        self,
        products: Iterable[Product] = (),
        corpus_names: Collection[str] = (),
        inferred_titles: dict[str, str] | None = None,
    ) -> None:
        """Of products that share an id, the first gives the name. `corpus_names` is from `discovery.name_words`."""
        self.objects: list[Object] = []
        self.inferred_titles = dict(inferred_titles or {})
        self._object_of_item: dict[str, int] = {}
        uses = self._alias_uses(list(products), corpus_names)
        plurals = [
            use._replace(alias=use.alias._replace(text=use.alias.text + "s")) for use in uses if _has_plural(use)
        ]
        uses += plurals
        hashes, beginnings = phrase_hashes([use.alias.text for use in uses])
        known, numbers = np.unique(hashes, return_inverse=True)
        self.index = PhraseIndex(known, beginnings)

        by_alias: list[list[_Use]] = [[] for _ in known]
        for number, use in zip(numbers.tolist(), uses, strict=True):
            by_alias[number].append(use)
        self._products = len(self.objects)
        self.certainty = bytes(max(use.alias.certainty for use in group) for group in by_alias)
        self._targets, covered, accessories = np.zeros(len(known), np.int64), [], []
        singular = {use.alias.text: use.alias.text[:-1] for use in plurals}
        families: dict[str, int] = {}
        for number, all_uses in enumerate(by_alias):
            group = _without_accessories(all_uses)
            members = {use.object for use in group}
            accessories += [
                number * self._products + other for other in sorted({use.object for use in all_uses} - members)
            ]
            covered += [number * self._products + member for member in sorted(members)]
            if len(members) == 1 and any(use.alias.is_specific for use in group):
                self._targets[number] = group[0].object
                continue
            name = singular.get(group[0].alias.text, group[0].alias.text)
            self._targets[number] = families.setdefault(name.lower(), len(self.objects))
            if self._targets[number] == len(self.objects):
                self.objects.append(Object(FAMILY_PREFIX + name.lower(), name))
        self._covered, self._accessories = np.array(covered, np.int64), np.array(accessories, np.int64)

    def _alias_uses(self, products: list[Product], corpus_names: Collection[str]) -> list[_Use]:
        names = [name_tokens(product.name or "") for product in products]
        generic, uses = _generic_words(names), []
        parents = {product.id: product.parent for product in reversed(products) if product.parent}
        own_names = {product.id: product.name for product in reversed(products) if product.name}
        for product, tokens in zip(products, names, strict=True):
            family = parents.get(product.id, product.id)
            number = self._object_of_item.setdefault(family, len(self.objects))
            self._object_of_item[product.id] = number
            if number == len(self.objects):
                self.objects.append(Object(family, own_names.get(family) or own_names.get(product.id)))
            uses += [_Use(Alias(alias, SURE, True, ""), number, []) for alias in product.aliases]
            uses += [_Use(alias, number, tokens) for alias in aliases_of(tokens, corpus_names, generic)]
        return uses

    def item(self, item_id: str | None) -> Object:
        number = self._object_of_item.get(item_id or "")
        return Object(item_id, None) if number is None else self.objects[number]

    def target(self, alias: int) -> Object:
        return self.objects[self._targets[alias]]

    def title(self, item_id: str | None) -> str | None:
        """In lower case, what the item is called: its name, or else the names that its reviews use for it."""
        name = self.item(item_id).name
        return name.lower().partition(" for ")[0] if name else self.inferred_titles.get(item_id or "")

    def covers(self, alias: int, item_id: str | None, text: str) -> bool:
        """Whether the alias, as written in this text, could stand for the item."""
        if (number := self._object_of_item.get(item_id or "")) is not None:
            key = alias * self._products + number
            if (covered := _holds(self._covered, key)) or _holds(self._accessories, key):
                return covered
        title, written = self.title(item_id) or "", _WORD.findall(text.lower())
        return set(written) <= set(_WORD.findall(title)) or (
            len(written) > 1 and "".join(written) in "".join(_WORD.findall(title))
        )

    def infer_titles(self, texts: Sequence[str], item_ids: Sequence[str | None]) -> dict[str, str]:
        """For items with no name, the names that their reviews use much more than other reviews do."""
        sampled = Counter(item_ids)
        unnamed = [i for i, n in sampled.items() if i and n >= _REVIEWS_TO_INFER and self.item(i).name is None]
        if not unnamed or not self.objects:
            return {}
        uses: dict[str | None, Counter[str]] = defaultdict(Counter)
        overall: Counter[str] = Counter()
        for text, item_id, found in zip(texts, item_ids, self.index.find(texts), strict=True):
            used = {word for start, end, _ in found for word in _WORD.findall(text[start:end].lower())}
            uses[item_id].update(used)
            overall.update(used)

        def is_own(word: str, count: int, reviews: int) -> bool:
            chance = overall[word] / len(texts)
            stands_out = count - 3 * math.sqrt(count) / 2 >= reviews * max(0.04, 2 * chance)
            return stands_out or count >= reviews / 2

        return {
            i: " ".join(sorted(word for word, n in uses[i].items() if is_own(word, n, sampled[i]))) for i in unnamed
        }

    def are_names(self, phrases: Sequence[str]) -> list[bool]:
        """Whether each phrase is a product's name and nothing more. Names are not features."""
        return [
            bool(found)
            and sum(end - start + 1 for start, end, _ in found) > len(phrase)
            and self.certainty[found[-1][2]] > ORDINARY
            for phrase, found in zip(phrases, self.index.find(phrases), strict=True)
        ]


def _holds(ordered: Array, key: int) -> bool:
    return bool(len(ordered) and ordered[ordered.searchsorted(key) % len(ordered)] == key)


def _has_plural(use: _Use) -> bool:
    text = use.alias.text
    return use.alias.certainty == SURE and text.isascii() and text[-1:].islower() and text[-1] != "s"
