"""What a sample of reviews shows about product names, with no catalogue."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from aspectlex.alignment.aliases import VARIANT_WORDS, is_camel_case, is_model, is_number

_CASE_SAMPLE = 4000
_LEAST_USES = 3
_MID_SENTENCE_WORD = re.compile(r" (?<=[a-z,] )([A-Za-z]{2,})")
_NAME = r"(?:[A-Z]|[a-z][A-Z0-9])[A-Za-z0-9]+"
_ENGLISH_NAME = re.compile(
    rf" (than|old|vs\.?|unlike|owned|sold|my|had|bought) (?:the |an? |my )?({_NAME}(?: (?:{_NAME}|\d{{1,4}}\b)){{0,2}})"
)
_CHINESE_NAME = re.compile(
    r"(比|换|用的是?|之前的|原来的|用过)((?:[\u4e00-\u9fff]{2})??[A-Za-z]+ ?\d{1,4}[A-Za-z]{0,3})"
)


def name_words(names: Iterable[str]) -> frozenset[str]:
    """Each name's first word. A later one may be ordinary: the OS of Android OS."""
    return frozenset(word for name in names if (word := name.lower().split()[0]).isalpha())


def survey_names(texts: Sequence[str], language: str) -> Counter[str]:
    """Likely product names, in their commonest spelling, and the number of reviews that use each."""
    uses: Counter[str] = Counter()
    balance: Counter[str] = Counter()
    for word, count in Counter(_MID_SENTENCE_WORD.findall("\n".join(texts[:_CASE_SAMPLE]))).items():
        uses[word.lower()] += count
        balance[word.lower()] += -count if word.islower() else count
    capitalised = frozenset(word for word, lead in balance.items() if lead > 0 and uses[word] >= _LEAST_USES)

    def is_name(phrase: str) -> bool:
        tokens = phrase.split()
        return all(is_model(t) or is_camel_case(t) or is_number(t) or t.lower() in capitalised for t in tokens)

    pattern = _CHINESE_NAME if language == "zh" else _ENGLISH_NAME
    uses_of_names = [set(pattern.findall(text)) for text in texts]
    spellings = Counter(name for found in uses_of_names for name in sorted({name for _, name in found}))
    # "My Christmas present" has the form of a name, but only a rival product is compared with, owned or sold.
    rivals = Counter(name for found in uses_of_names for cue, name in found if cue not in ("my", "had", "bought"))
    commonest: dict[str, str] = {}
    products: Counter[str] = Counter()
    for name, count in spellings.most_common():
        if language == "zh" or (is_name(name) and (rivals[name] > count / 10 or any(map(is_model, name.split())))):
            products[commonest.setdefault(name.lower().replace(" ", ""), name)] += count
    return Counter({name: count for name, count in products.items() if count >= _LEAST_USES})


def is_product_name(phrase: str, first_words: Collection[str], product_nouns: Collection[str]) -> bool:
    """Whether a noun phrase only names a product: "galaxy tab 3", "samsung tablet"."""
    first, *rest = phrase.split() or [""]
    continues = (
        w in first_words or w in product_nouns or w in VARIANT_WORDS or is_number(w) or is_model(w) for w in rest
    )
    return first in first_words and all(continues)
