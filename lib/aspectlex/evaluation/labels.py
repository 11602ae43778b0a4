"""A user's labelled pairs or triplets, and the polarity paper's measures against them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from aspectlex.base.errors import UserError
from aspectlex.evaluation.tables import precision_recall, share
from aspectlex.reading.files import file_records
from aspectlex.text.forms import feature_forms, plain_form
from aspectlex.text.languages import language_writing
from aspectlex.text.punctuation import PAUSES, STOPS

Pair = tuple[str, str]
Signs = dict[Pair, int]

_SIGNS = {"positive": 1, "negative": -1, "neutral": 0, "1": 1, "+1": 1, "-1": -1, "0": 0}
_CLAUSE_ENDS = re.compile(f"[{STOPS}{PAUSES}]")


def _pair(feature: str, opinion: str) -> Pair:
    """As the lexicon would spell it."""
    opinion = plain_form(opinion)
    return feature_forms(feature)[-1], language_writing(opinion).labels.bare_opinion(opinion)


def _is_shifted(text: str, opinion: str) -> bool:
    before = text[: max(text.find(opinion), 0)]
    return language_writing(opinion).labels.is_shifted(_CLAUSE_ENDS.split(before)[-1], opinion)


def _votes(fields: dict[str, Any]) -> Iterator[tuple[Pair, int]]:
    """A triplet under a negation or "too" is passed over: its label is the sentence's, not the pair's."""
    text, are_triplets = (fields.get("text") or "").lower(), "triplets" in fields
    for label in fields["triplets"] if are_triplets else [fields]:
        feature, opinion = label["feature"], label["opinion"].lower()
        if feature and not (are_triplets and _is_shifted(text, opinion)):
            yield _pair(feature, opinion), _SIGNS[str(label["polarity"]).strip().lower()]


def language_of_labels(labels: Signs) -> str:
    languages = Counter(language_writing(feature).code for feature, _ in labels)
    return languages.most_common(1)[0][0]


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
