"""One language's training material, with each review seen as three different users' runs would see it."""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.alignment.signposts import Opinions, ReviewBatch
from aspectlex.base.arrays import Array, shifted
from aspectlex.base.settings import Settings
from aspectlex.reading.products import read_products
from aspectlex.text.words import Words
from rivals import examples
from rivals.examples import FOREIGN_CORPUS, Corpora, Labelled

FOLDS = 5
VIEWS = ("no names", "foreign names", "own names")
_VOCABULARY_SAMPLE = 4000
_LEAST_CORPORA, _LEAST_USES, _MOST_CAPITALISED = 3, 2, 0.25


def vocabulary(corpora: Corpora) -> Array:
    """The words that several corpora use, and seldom with a capital in the middle of a clause."""
    corpora_using, uses, capitalised = Counter[int](), Counter[int](), Counter[int]()
    for corpus in corpora.rows:
        words = Words([row["text"] for row in corpora.sample(corpus)[:_VOCABULARY_SAMPLE]])
        hashes, counts = np.unique(words.hashes, return_counts=True)
        corpora_using.update(hashes[counts >= _LEAST_USES].tolist())
        # A single letter, such as "I", is no name however it is written.
        inside = shifted(words.joins_next, 1) & (words.ends - words.starts > 1)
        uses.update(words.hashes[inside].tolist())
        like_name = words.is_capital(words.starts) | words.is_capital(words.starts + 1) | shifted(words.unspaced, 1)
        capitalised.update(words.hashes[inside & (like_name | words.is_digit(words.ends - 1))].tolist())
    widespread = (word for word, count in corpora_using.items() if count >= _LEAST_CORPORA)
    return np.array(sorted(w for w in widespread if capitalised[w] <= _MOST_CAPITALISED * uses[w]), np.uint64)


def folds_of(batch: ReviewBatch) -> Array:
    """Each opinion's fold, by its review's text."""
    return np.array([zlib.crc32(text.encode()) % FOLDS for text in batch.texts])[batch.opinions.review]


def _with_reviews(batch: ReviewBatch, reviews: list[int], item_ids: list[str | None]) -> tuple[ReviewBatch, Array]:
    """The batch of these reviews alone, and the rows of their opinions."""
    rows, sentences = np.flatnonzero(np.isin(batch.opinions.review, reviews)), np.isin(batch.sentence_reviews, reviews)
    opinions: Opinions = batch.opinions.take(rows)
    return ReviewBatch(
        [batch.texts[review] for review in reviews],
        item_ids,
        batch.sentence_starts[sentences],
        np.searchsorted(reviews, batch.sentence_reviews[sentences]),
        opinions._replace(review=np.searchsorted(reviews, opinions.review)),
    ), rows


@dataclass
class Material:
    language: str
    vocabulary: Array
    catalogues: dict[str, Catalogue]
    sets: dict[str, Labelled]

    @classmethod
    def load(cls, data: Path, language: str) -> Material:
        corpora, catalogues = Corpora(data, language), {"": Catalogue()}
        for corpus in corpora.rows:
            catalogues[corpus] = corpora.model(corpus, []).catalogue([])
            if (path := data / "corpora" / f"{corpus}.items.jsonl").exists():
                products = read_products(str(path), Settings().input)
                catalogues[f"{corpus} with products"] = corpora.model(corpus, products).catalogue(products)
        written, catalogues[examples.WRITTEN] = examples.written(corpora)
        sets = {
            "train": examples.labelled(corpora, "train"),
            "passages": examples.passages(corpora),
            "written": written,
            "dev": examples.as_extracted(corpora, "dev"),
        }
        return cls(language, vocabulary(corpora), catalogues, sets)

    def parts(self, name: str, view: str) -> Iterator[tuple[ReviewBatch, Catalogue, Array]]:
        """The set in batches that share a catalogue, with the rows of each batch's opinions."""
        batch, homes = self.sets[name].batch, self.sets[name].homes
        if view != "own names":
            corpus = FOREIGN_CORPUS[self.language] if view == "foreign names" else ""
            yield batch, self.catalogues[corpus], np.arange(len(batch.opinions.review))
            return
        reviews_of: dict[str, list[int]] = {}
        for review, (corpus, _) in enumerate(homes):
            listed = f"{corpus} with products"
            reviews_of.setdefault(listed if review % 2 and listed in self.catalogues else corpus, []).append(review)
        for corpus, reviews in reviews_of.items():
            part, rows = _with_reviews(batch, reviews, [homes[review].item_id for review in reviews])
            yield part, self.catalogues[corpus], rows
