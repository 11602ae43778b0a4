"""Products and their families, and which of them a name stands for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.alignment.aliases import (
    ORDINARY,
    SURE,
    Alias,
    aliases_of,
    is_camel_case,
    name_parts,
    name_tokens,
    plurals_of,
    without_purpose,
)
from aspectlex.alignment.taught_names import TaughtNames
from aspectlex.base.arrays import Array
from aspectlex.text.phrases import PhraseIndex
from aspectlex.text.words import is_unspaced

_BRANDS_OF_A_GENERIC_WORD = 3
FAMILY_PREFIX, RIVAL_PREFIX = "family:", "rival:"


class Product(NamedTuple):
    id: str
    name: str | None = None
    aliases: tuple[str, ...] = ()
    parent: str | None = None


class Object(NamedTuple):
    """What a mention is charged to: a product, the parent of some variants, a family, or a rival."""

    id: str | None
    name: str | None


NO_OBJECT = Object(None, None)
UNNAMED_RIVAL = Object(RIVAL_PREFIX + "(unnamed)", "(another product)")


def rival_named(name: str) -> Object:
    """A product that no catalogue knows."""
    return Object(RIVAL_PREFIX + name.lower(), name)


def is_uncatalogued(named: Object) -> bool:
    return (named.id or "").startswith(RIVAL_PREFIX)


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
        taught: Mapping[str, int] | None = None,
    ) -> None:
        """Of products that share an id, the first gives the name. The other arguments come from `discovery`:
        its `name_words`, its `infer_titles`, and its `standings`."""
        self.objects: list[Object] = []
        self.inferred_titles = dict(inferred_titles or {})
        self._object_of_item: dict[str, int] = {}
        uses = self._alias_uses(list(products), corpus_names)
        self._products = len(self.objects)
        singulars = {
            plural: use.alias.text
            for use in uses
            if use.alias.certainty == SURE
            for plural in plurals_of(use.alias.text)
        }
        uses += _with_plurals(uses)
        self.index = PhraseIndex([use.alias.text for use in uses])
        by_alias: list[list[_Use]] = [[] for _ in range(len(self.index))]
        for number, use in zip(self.index.numbers.tolist(), uses, strict=True):
            by_alias[number].append(use)
        self.certainty = np.array([max(use.alias.certainty for use in group) for group in by_alias], np.int8)
        self._resolve(by_alias, singulars)
        self.taught = TaughtNames(self._unknown(taught or {}))

    def _resolve(self, by_alias: list[list[_Use]], singulars: dict[str, str]) -> None:
        """Give each alias its product or family, and note the products that it covers and those that it does not."""
        self._targets = np.zeros(len(by_alias), np.int64)
        covered, accessories = [], []
        families: dict[str, int] = {}
        for number, all_uses in enumerate(by_alias):
            uses = _without_accessories(all_uses)
            members = {use.object for use in uses}
            left_out = {use.object for use in all_uses} - members
            covered += [number * self._products + member for member in sorted(members)]
            accessories += [number * self._products + other for other in sorted(left_out)]
            if len(members) == 1 and any(use.alias.is_specific for use in uses):
                self._targets[number] = uses[0].object
                continue
            name = singulars.get(uses[0].alias.text, uses[0].alias.text)
            if name.lower() not in families:
                families[name.lower()] = len(self.objects)
                self.objects.append(Object(FAMILY_PREFIX + name.lower(), name))
            self._targets[number] = families[name.lower()]
        self._covered, self._accessories = np.array(covered, np.int64), np.array(accessories, np.int64)

    def _unknown(self, taught: Mapping[str, int]) -> dict[str, int]:
        """A catalogue wins where it knows the name."""
        names = sorted(taught)
        return {name: taught[name] for name, found in zip(names, self.index.find(names), strict=True) if not found}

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
        return without_purpose(name.lower()) if name else self.inferred_titles.get(item_id or "")

    def covers(self, alias: int, item_id: str | None, text: str) -> bool:
        """Whether the alias, as written in this text, could stand for the item."""
        if (number := self._object_of_item.get(item_id or "")) is not None:
            key = alias * self._products + number
            if _holds(self._covered, key):
                return True
            if _holds(self._accessories, key):
                return False
        return self.is_called(item_id, text)

    def is_called(self, item_id: str | None, name: str) -> bool:
        """Whether the item's title has the name. An id may be a title too: "acme-bank"."""
        written, title = name_parts(name), name_parts(self.title(item_id) or "")
        if set(written) <= set(title) or (len(written) > 1 and "".join(written) in "".join(title)):
            return True
        return (len(name) > 2 or is_unspaced(name)) and name.lower() in (item_id or "").lower()

    def may_be_called(self, item_id: str | None, name: str) -> bool:
        """An inferred title is seldom whole, so a name that starts with one of its words may be the item's still."""
        title = self.title(item_id)
        return title is None or (self.item(item_id).name is None and name_parts(name)[0] in name_parts(title))

    def are_names(self, phrases: Sequence[str]) -> list[bool]:
        """Whether each phrase is a product's name and nothing more. Names are not features."""
        return [
            bool(
                found
                and sum(end - start + 1 for start, end, _ in found) > len(phrase)
                and self.certainty[found[-1][2]] > ORDINARY
            )
            for phrase, found in zip(phrases, self.index.find(phrases), strict=True)
        ]


def _holds(ordered: Array, key: int) -> bool:
    return bool(len(ordered) and ordered[ordered.searchsorted(key) % len(ordered)] == key)


def _with_plurals(uses: list[_Use]) -> list[_Use]:
    sure = (use for use in uses if use.alias.certainty == SURE)
    return [use._replace(alias=use.alias._replace(text=text)) for use in sure for text in plurals_of(use.alias.text)]
