"""Product names in English reviews and in shop titles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from aspectlex.text.product_wording import NameSurvey, TitleWording
from aspectlex.text.wordlists import words

_CASE_SAMPLE = 2_000_000  # characters
_LEAST_USES, _LEAST_USES_OF_A_PROPER_NOUN = 3, 10
_CAPITALISED_SHARE = 0.3  # in app stores, most people type even a brand in lower case
_MID_SENTENCE_WORD = re.compile(r" (?<=[a-z,] )([A-Za-z]{2,})\b(?!['’][a-rt-z])")
_PLACE = re.compile(r" in (?:the )?([A-Z][A-Za-z]+)")
_PLACE_SHARE = 0.15
_MODEL = re.compile(r"[A-Za-z]\d")
_OWNING = ("my", "had", "bought")
_CONTRASTING = r"than|old|vs\.?|unlike|owned|sold|prefer|(?:compared|switch(?:ed|ing)?|back|stick) (?:to|with|from)"
_WORD = r"[A-Za-z][A-Za-z0-9]+"
_CUED = re.compile(
    rf" ({_CONTRASTING}|{'|'.join(_OWNING)}) (?:the |an? |my )?(?=({_WORD}(?: (?:{_WORD}|\d{{1,4}}\b)){{0,2}}))"
)
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6"}
_MARK = ("mark", "mk")


def _capitalised_words(texts: Sequence[str]) -> Counter[str]:
    """The words that are often capitalised in the middle of a sentence, in that spelling, with all their uses."""
    uses: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for word, count in Counter(_MID_SENTENCE_WORD.findall("\n".join(texts)[:_CASE_SAMPLE])).most_common():
        uses[word.lower()] += count
        is_shouted = word.isupper() and len(word) > 3
        if not word.islower() and not is_shouted:
            capitalised[word.lower()] += count
            spelling.setdefault(word.lower(), word)
    often = (word for word, count in capitalised.items() if count >= max(2, _CAPITALISED_SHARE * uses[word]))
    return Counter({spelling[word]: uses[word] for word in often if uses[word] >= _LEAST_USES})


def _leading_name(phrase: str, spelling: dict[str, str]) -> str:
    name = []
    for word in phrase.split():
        if word.lower() not in spelling and word.isalpha() and word[1:] in (word[1:].lower(), word[1:].upper()):
            break
        name.append(spelling.get(word.lower(), word))
    return " ".join(name)


def survey_names(texts: Sequence[str]) -> NameSurvey:
    capitalised = _capitalised_words(texts)
    spelling = {word.lower(): word for word in capitalised}
    cued: Counter[str] = Counter()
    contrasted: Counter[str] = Counter()
    for text in texts:
        uses = [(cue, _leading_name(phrase, spelling)) for cue, phrase in _CUED.findall(text)]
        cued.update(sorted({name for _, name in uses if name}))
        contrasted.update({name for cue, name in uses if cue not in _OWNING})

    places = Counter(name.lower() for name in _PLACE.findall("\n".join(texts)[:_CASE_SAMPLE]))

    def is_product(name: str) -> bool:
        """ "My Christmas present" has the form of a name, but only a product is compared with, owned or sold."""
        first = name.split()[0].lower()
        if first in spelling and places[first] > _PLACE_SHARE * capitalised[spelling[first]]:
            return False
        return contrasted[name] > max(1, cued[name] / 10) or bool(_MODEL.search(name))

    return NameSurvey(
        Counter({name: count for name, count in cued.items() if is_product(name)}),
        [word for word, count in capitalised.items() if count >= _LEAST_USES_OF_A_PROPER_NOUN],
    )


def _numerals(tokens: list[str]) -> Iterator[str]:
    """5D Mark III is also 5D III, 5D mk3 and 5D3."""
    *stem, numeral = tokens
    if stem and stem[-1].lower() in _MARK:
        stem.pop()
    if stem and numeral.lower() in _ROMAN:
        for mark in ([], ["mark"], ["mk"]):
            yield " ".join([*stem, *mark, numeral])
            yield " ".join([*stem, *mark, _ROMAN[numeral.lower()]])


def _plurals(name: str) -> list[str]:
    return [name + "s"] if name.isascii() and name[-1:].islower() and name[-1] != "s" else []


TITLES = TitleWording(
    banner=r"\[[^\]]*\]|the\b",
    sales_copy=r"[(\[,;|+]|\s(?:with|for|w/|by|-(?=\s.*\s-\s)|compatible)\s",
    purpose=" for ",
    units=r"gb|tb|mb|mp|megapixel|inch|in\b|mm|mah|ghz|oz|pack|\"|''|”",
    not_models=r"\d+(?:st|nd|rd|th|g|p)|\d\d+x",
    variants=words("pro max mini plus air lite ultra") | {*_MARK, *_ROMAN},
    other_spellings=_numerals,
    plurals=_plurals,
)
