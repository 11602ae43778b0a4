"""What a sample of reviews shows about product names, with no catalogue."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.alignment.aliases import VARIANT_WORDS, is_model, is_number, name_parts
from aspectlex.alignment.catalogue import Catalogue
from aspectlex.alignment.clues import Clues
from aspectlex.alignment.taught_names import Standing, TaughtNames
from aspectlex.text.languages import Language
from aspectlex.text.phrases import PhraseIndex
from aspectlex.text.product_wording import Clue
from aspectlex.text.words import Words, chunks

_LEAST_REVIEWS = 3
_SHOP = -1  # in place of a clue
_SET_AGAINST = (Clue.THAN, Clue.FORMER, Clue.APART, Clue.INSTEAD)
_PRODUCT_SHARE, _RIVAL_SHARE = 0.03, 0.06  # of a name's uses, those that set it against the item
_CONTRASTS_PER_POINTER, _SHOP_USES_PER_CONTRAST, _USES_PER_CONTRAST = 8, 1.5, 20
_REVIEWS_TO_INFER = 10


class SurveyedName(NamedTuple):
    name: str
    reviews: int
    """Those that use it as they would a product's name. Zero for any other proper noun."""
    standing: int


class _Use(NamedTuple):
    review: int
    phrase: int
    written: str
    clue: int


def _uses(texts: Sequence[str], indexes: Sequence[PhraseIndex], language: Language) -> Iterator[_Use]:
    before_shops = Words(language.products.before_shops).hashes
    for chunk in chunks(texts):
        words = Words(texts[chunk])
        clues = Clues(words, language)
        for index in indexes:
            first, last, number = index.matches(words)
            spans = zip(words.starts[first].tolist(), words.ends[last].tolist(), strict=True)
            written = [words.text[start:end] for start, end in spans]
            reviews = words.text_of[first] + chunk.start
            clue = clues.leading_to(first)
            names_shop = (clue == 0) & words.has_previous[first] & np.isin(words.hashes[first - 1], before_shops)
            led_by = np.where(names_shop, _SHOP, clue).tolist()
            yield from map(_Use, reviews.tolist(), number.tolist(), written, led_by, strict=True)


def _standing(clues_by_item: dict[str | None, Counter[int]]) -> Standing:
    """The item whose reviews use a name most may be its owner, so the other items' reviews are heard alone too."""
    overall = sum(clues_by_item.values(), Counter[int]())
    likely_owner = max(clues_by_item.values(), key=Counter.total)

    def contrast_share(clues: Counter[int]) -> float:
        contrasts = sum(clues[clue] for clue in _SET_AGAINST)
        return contrasts / clues.total() if contrasts >= _LEAST_REVIEWS else 0.0

    share = max(contrast_share(overall), contrast_share(overall - likely_owner))
    if share < _PRODUCT_SHARE or overall[_SHOP] > _SHOP_USES_PER_CONTRAST * share * overall.total():
        return Standing.BYSTANDER
    pointed_at = overall[Clue.THIS] * _CONTRASTS_PER_POINTER > contrast_share(overall) * overall.total()
    return Standing.RIVAL if contrast_share(overall) >= _RIVAL_SHARE and not pointed_at else Standing.PRODUCT


def survey_names(texts: Sequence[str], item_ids: Sequence[str | None], language: Language) -> list[SurveyedName]:
    """Likely names, in their commonest spelling, the most used first."""
    found = language.products.survey_names(texts)
    commonest: dict[str, str] = {}
    reviews: Counter[str] = Counter()
    for name, count in sorted(found.products.items(), key=lambda pair: (-pair[1], pair[0])):
        reviews[commonest.setdefault("".join(name_parts(name)), name)] += count
    products = [name for name, count in reviews.most_common() if count >= _LEAST_REVIEWS]
    taken = {part for name in products for part in name_parts(name)}
    bystanders = sorted(noun for noun in found.proper_nouns if noun.lower() not in taken)

    taught = TaughtNames(dict.fromkeys(products, Standing.PRODUCT))
    clues: dict[str, dict[str | None, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for use in _uses(texts, [taught.index], language):
        clues[taught.names[use.phrase]][item_ids[use.review]][use.clue] += 1
    surveyed = [SurveyedName(name, reviews[name], _standing(clues[name])) for name in products if name in clues]
    return surveyed + [SurveyedName(name, 0, Standing.BYSTANDER) for name in bystanders]


def standings(surveyed: Iterable[SurveyedName]) -> dict[str, int]:
    """A name on which the samples of several domains disagree is taken for a product that may be anyone's."""
    found: dict[str, int] = {}
    for name, _, standing in surveyed:
        found[name] = int(standing if found.get(name, standing) == standing else Standing.PRODUCT)
    return found


def name_words(surveyed: Iterable[SurveyedName]) -> frozenset[str]:
    """Each product's first word. A later one may be ordinary: the OS of Android OS."""
    first_words = (name.lower().split()[0] for name, reviews, _ in surveyed if reviews)
    return frozenset(word for word in first_words if word.isalpha())


def infer_titles(
    texts: Sequence[str], item_ids: Sequence[str | None], language: Language, catalogue: Catalogue
) -> dict[str, str]:
    """For items with no name, the names that their reviews point at, or use much more than other reviews do, or use
    often and hardly ever set against the item, as they do its maker's."""
    sampled = Counter(item_ids)
    unnamed = [i for i, n in sampled.items() if i and n >= _REVIEWS_TO_INFER and catalogue.item(i).name is None]
    if not unnamed:
        return {}
    used, pointed_at, set_against = set(), set(), set()
    for use in _uses(texts, [catalogue.index, catalogue.taught.index], language):
        parts = {(use.review, part) for part in name_parts(use.written)}
        used |= parts
        pointed_at |= parts if use.clue == Clue.THIS else set()
        set_against |= parts if use.clue in _SET_AGAINST else set()
    overall = Counter(part for _, part in used)
    uses, pointers, contrasts = (
        Counter((item_ids[review], part) for review, part in found) for found in (used, pointed_at, set_against)
    )

    titles: dict[str | None, list[str]] = defaultdict(list)
    for (item, part), count in uses.items():
        reviews, chance = sampled[item], overall[part] / len(texts)
        stands_out = count - 1.5 * math.sqrt(count) >= reviews * max(0.04, 2 * chance)
        is_pointed_at = pointers[item, part] >= max(2, count / 20)
        is_familiar = count >= max(5, reviews / 25) and contrasts[item, part] < count / _USES_PER_CONTRAST
        if stands_out or is_pointed_at or is_familiar or count >= reviews / 2:
            titles[item].append(part)
    return {item: " ".join(sorted(titles[item])) for item in unnamed}


def is_product_name(phrase: str, first_words: Collection[str], product_nouns: Collection[str]) -> bool:
    """Whether a noun phrase only names a product: "galaxy tab 3", "samsung tablet"."""

    def continues_name(word: str) -> bool:
        is_listed = word in first_words or word in product_nouns or word in VARIANT_WORDS
        return is_listed or is_number(word) or is_model(word)

    first, *rest = phrase.split() or [""]
    return first in first_words and all(map(continues_name, rest))
