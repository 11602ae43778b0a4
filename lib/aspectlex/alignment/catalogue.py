"""Products and their families, and which of them a name stands for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.alignment.aliases import Alias, aliases_of, is_camel_case, is_model, name_tokens
from aspectlex.alignment.phrase_index import PhraseIndex, phrase_hashes

_BRANDS_OF_A_GENERIC_WORD = 3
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
    """Words such as "Android" that many brands put in their titles. "iPad" is spared by leading one."""
    brands, spared = defaultdict(set), set()
    for tokens in names:
        spared |= {token.lower() for token in tokens[:2] if is_camel_case(token)}
        for token in tokens[1:]:
            if not is_model(token) and len(brands[token.lower()]) < _BRANDS_OF_A_GENERIC_WORD:
                brands[token.lower()].add(tokens[0].lower())
    return {
        word for word, users in brands.items() if len(users) == _BRANDS_OF_A_GENERIC_WORD and word.isalpha()
    } - spared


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
    def __init__(self, products: Iterable[Product] = (), corpus_names: Collection[str] = ()) -> None:
        """Of products that share an id, the first gives the name. `corpus_names` comes from `discovery`."""
        self.objects: list[Object] = []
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
        self.needs_capital = np.array([all(use.alias.needs_capital for use in group) for group in by_alias], bool)
        self._targets, covered = np.zeros(len(known), np.int64), []
        singular = {use.alias.text: use.alias.text[:-1] for use in plurals}
        families: dict[str, int] = {}
        for number, group in enumerate(map(_without_accessories, by_alias)):
            members = {use.object for use in group}
            covered += [number * self._products + member for member in sorted(members)]
            if len(members) == 1 and any(use.alias.is_specific for use in group):
                self._targets[number] = group[0].object
                continue
            name = singular.get(group[0].alias.text, group[0].alias.text)
            self._targets[number] = families.setdefault(name.lower(), len(self.objects))
            if self._targets[number] == len(self.objects):
                self.objects.append(Object(FAMILY_PREFIX + name.lower(), name))
        self._covered = np.array(covered, np.int64)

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
            uses += [_Use(Alias(alias, False, True, ""), number, []) for alias in product.aliases]
            uses += [_Use(alias, number, tokens) for alias in aliases_of(tokens, corpus_names, generic)]
        return uses

    def item(self, item_id: str | None) -> Object:
        number = self._object_of_item.get(item_id or "")
        return Object(item_id, None) if number is None else self.objects[number]

    def target(self, alias: int) -> Object:
        return self.objects[self._targets[alias]]

    def covers(self, alias: int, item_id: str | None) -> bool:
        """Whether the alias could stand for this item."""
        if (number := self._object_of_item.get(item_id or "")) is None:
            return False
        key = alias * self._products + number
        return bool(self._covered[self._covered.searchsorted(key) % len(self._covered)] == key)

    def are_names(self, phrases: Sequence[str]) -> list[bool]:
        """Whether each phrase is a product's name and nothing more. Names are not features."""
        return [
            bool(found)
            and sum(end - start + 1 for start, end, _ in found) > len(phrase)
            and not self.needs_capital[found[-1][2]]
            for phrase, found in zip(phrases, self.index.find(phrases), strict=True)
        ]


def _has_plural(use: _Use) -> bool:
    text = use.alias.text
    return text.isascii() and text[-1:].islower() and not use.alias.needs_capital and not text.endswith("s")
