"""Product names in Chinese reviews and in shop titles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from aspectlex.text.product_wording import NameSurvey, TitleWording
from aspectlex.text.words import UNSPACED, is_unspaced

_HAN = f"[{UNSPACED}]"
_CUED = re.compile(
    r"(?:(?<![性价无好])比(?![较如])起?|不如|比不上|换成?了?|用过|(?:之前|以前|原来|一直)(?:[买用喝吃住]的?是?|的))"
    rf"(?=({_HAN}{{2,5}})?([A-Za-z]+ ?\d{{1,4}}[A-Za-z]{{0,3}}|\d{{1,2}}[A-Za-z]{{1,4}}|[A-Za-z]{{3,}})?)"
)
# A common word is a brand too if it stands before a model's number, or before "brand": 小米10, 苹果牌.
_BRANDED = re.compile(rf"({_HAN}{{2}})(?:[A-Za-z]{{1,6}}\d|\d{{1,2}}[A-Za-z]|牌(?!子))")
_LEAST_BRANDED, _BRANDED_SHARE = 3, 0.02
_NOT_BRANDS = ("普通", "正品", "国产")  # which the dictionary tags as proper nouns
_PROPER_TAGS = ("nz", "nr", "nt", "nrt", "nrfg")


def survey_names(texts: Sequence[str]) -> NameSurvey:
    import rjieba  # its dictionary is slow to load, and only a refresh surveys

    whole = "\n".join(texts)
    branded = Counter(_BRANDED.findall(whole))

    def brand_of(characters: str) -> str:
        word, tag = rjieba.tag(characters)[0]
        often_branded = branded[word] >= _LEAST_BRANDED and branded[word] >= _BRANDED_SHARE * whole.count(word)
        is_proper = tag in _PROPER_TAGS or (tag[0] == "n" and often_branded)
        return word if is_proper and len(word) > 1 and word not in _NOT_BRANDS else ""

    uses = [_CUED.findall(text) for text in texts]
    brands = {characters: brand_of(characters) for characters in {c for found in uses for c, _ in found if c}}
    known = set(brands.values())

    def name_of(characters: str, model: str) -> str:
        brand = brands.get(characters, "")
        if brand[:2] in known and len(brand) == 3:  # the segmenter ran on: 安卓好
            return brand[:2]
        return brand + model if brand == characters else brand

    names = Counter(name for found in uses for name in sorted({name_of(*use) for use in found}) if name)
    # What hardly occurs without its cue is the rest of a longer word.
    return NameSurvey(
        Counter({name: n for name, n in names.items() if whole.count(f"比{name}") < 0.9 * whole.count(name)}), []
    )


def _clipped_brands(tokens: list[str]) -> Iterator[str]:
    """小米10 is also 米10."""
    if len(tokens) > 1 and is_unspaced(tokens[0]) and len(tokens[0]) == 2 and tokens[1][0].isdigit():
        yield tokens[0][1] + " ".join(tokens[1:])


TITLES = TitleWording(
    banner="【[^】]*】",
    sales_copy=rf"适用|(?<=[0-9a-z版])\s+(?={_HAN})",
    purpose="适用",
    units="英寸|寸|万",
    not_models=r"\dg",
    variants=frozenset(),
    other_spellings=_clipped_brands,
    plurals=lambda _: [],
)
