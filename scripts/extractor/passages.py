"""The unlabelled text that a teacher labels: passages of varied reviews, chosen where a student is least sure."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from aspectlex.base.arrays import Array
from extractor.labels import labelled_reviews, read_rows
from extractor.reading import Reader
from extractor.teacher import stretch_bounds

# Characters drawn from each corpus. Employers and zh_hotels stand for the domain that a user brings, and stay out.
POOLS = {
    "en": {
        "mixed": 3_700_000, "rides": 800_000, "social": 2_000_000, "banking": 2_200_000, "clothing": 1_500_000,
        "earphones": 1_300_000, "instruments": 1_500_000, "cameras": 1_500_000, "tablets": 2_500_000,
        "restaurants": 3_500_000,
    },
    "zh": {
        "mixed": 1_000_000, "shopping": 2_200_000, "ecommerce": 500_000, "hotpot": 300_000, "laptops": 400_000,
        "phones": 350_000, "takeaway": 250_000, "subratings": 50_000,
    },
}  # fmt: skip
_OPENING = 30


def pool(data: Path, reader: Reader) -> list[list[str]]:
    """Each corpus's distinct passages. No review that is labelled, for training or for scoring, is among them."""
    language = reader.language.code
    labelled = {e.text[:_OPENING] for split in ("train", "dev") for e in labelled_reviews(data, language, split)}
    for path in (data / "triplets").glob(f"{language}_*.jsonl.gz"):
        labelled |= {row["text"][:_OPENING] for row in read_rows(path) if row["split"] == "test"}
    by_corpus = []
    for corpus, characters in POOLS[language].items():
        texts = [row["text"] for row in read_rows(data / "corpora" / f"{language}_{corpus}.jsonl.gz")]
        texts = [text for text in texts if text[:_OPENING] not in labelled]
        random.Random(0).shuffle(texts)
        texts = texts[: np.searchsorted(np.cumsum(list(map(len, texts))), characters)]
        units = reader(texts)
        passages = (
            texts[text][units.starts[start] : units.ends[end - 1]] for text, start, end in stretch_bounds(units)
        )
        by_corpus.append(list(dict.fromkeys(passages)))
    return by_corpus


def most_telling_first(by_corpus: Sequence[Sequence[str]], doubt: Callable[[Sequence[str]], Array]) -> list[str]:
    """Any first part has the same share of each corpus. The noise keeps some easy text in it."""
    noise = np.random.default_rng(0)
    ranks = []
    for passages in by_corpus:
        telling = np.log(doubt(passages)) + 0.25 * noise.gumbel(size=len(passages))
        ranks.append(np.argsort(np.argsort(-telling)) / len(passages))
    everything = [passage for passages in by_corpus for passage in passages]
    return [everything[place] for place in np.argsort(np.concatenate(ranks))]
