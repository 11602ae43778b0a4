"""A user's labelled pairs or triplets, and the polarity paper's measures against them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from aspectlex.base.errors import UserError
from aspectlex.evaluation.tables import precision_recall, share
from aspectlex.reading.files import file_records
from aspectlex.text.en import grammar as en
from aspectlex.text.zh import grammar as zh
from aspectlex.text.zh.script import simplified

Pair = tuple[str, str]
Signs = dict[Pair, int]

_SIGNS = {"positive": 1, "negative": -1, "neutral": 0, "1": 1, "+1": 1, "-1": -1, "0": 0}
_SHIFTER = re.compile(
    rf"(?:\b(?:{'|'.join(sorted(en.NEGATORS))}|too|could|should|wish)|n['’]t)\b|不(?!错)|没|太|过于|有点"
)
_ZH_DEGREE = sorted(
    (word for word, word_class in zh.CLASS_OF_WORD.items() if word_class == zh.DEGREE), key=len, reverse=True
)
_DEGREE = re.compile(rf"\A(?:(?:{'|'.join(sorted(en.DEGREE))}) |{'|'.join(_ZH_DEGREE)})+(?=.)|(?<=.)[的了]\Z")


def _pair(feature: str, opinion: str) -> Pair:
    """As the lexicon would spell it."""
    *modifiers, head = simplified(feature).lower().split() or [""]
    opinion = simplified(opinion).lower().strip()
    opinion = opinion if opinion in zh.CLASS_OF_WORD else _DEGREE.sub("", opinion)
    return " ".join([*modifiers, en.singular(head)]), (en.ATTITUDE_VERBS | en.EVENT_VERBS).get(opinion, opinion)


def _votes(fields: dict[str, Any]) -> Iterator[tuple[Pair, int]]:
    """A triplet under a negation or "too" is passed over: its label is the sentence's, not the pair's."""
    text = (fields.get("text") or "").lower()
    for label in fields.get("triplets", [fields]):
        place = max(text.find(label["opinion"].lower()), 0)
        context = text[max(place - (25 if text.isascii() else 2), 0) : place] + label["opinion"].lower()
        if label["feature"] and not (label is not fields and _SHIFTER.search(re.split(r"[,.;!?]", context)[-1])):
            yield _pair(label["feature"], label["opinion"]), _SIGNS[str(label["polarity"]).strip().lower()]


def read_labels(paths: Sequence[str]) -> Signs:
    """Each pair's majority polarity. Neutral pairs and ties are left out."""
    totals: Counter[Pair] = Counter()
    for record in file_records(paths):
        try:
            for pair, sign in _votes(record.fields or {}):
                totals[pair] += sign
        except (KeyError, TypeError, AttributeError) as error:
            raise UserError(
                f"{record.source}: a label needs `feature`, `opinion` and a `polarity` of positive, negative or "
                "neutral, as columns or in a list named `triplets`"
            ) from error
    if not any(totals.values()):
        raise UserError(f"no positive or negative pair in {', '.join(paths)}")
    return {pair: 1 if total > 0 else -1 for pair, total in totals.items() if total}


def measures(lexicon: Signs, pool: Signs, gold: Signs) -> dict[str, float | None]:
    """Section 5.4.1. Precision is over the lexicon's non-neutral pairs that the pool labels."""
    labelled = [pair for pair in pool if lexicon.get(pair)]
    precision = share(sum(lexicon[pair] == pool[pair] for pair in labelled), len(labelled))
    return precision_recall(precision, share(sum(lexicon.get(pair) == sign for pair, sign in gold.items()), len(gold)))
