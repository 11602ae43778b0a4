"""Reviews whose opinions are labelled as about the item or about another product, with what their corpus teaches.

passages.csv holds stretches of the corpora's reviews, chosen because they seemed to mention another product. A model
read each, and marked the clauses that are about one. None is in the labelled sets, nor among the reviews of
catalogued_mentions.csv. The extractor has not trained on these labels, so its own estimate can be weighed on them.
"""

import csv
import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.alignment.discovery import infer_titles, name_words, standings, survey_names
from aspectlex.alignment.signposts import Opinions, ReviewBatch
from aspectlex.alignment.taught_names import Standing
from aspectlex.applying.model import Model
from aspectlex.applying.objects import review_batch
from aspectlex.base.arrays import Array
from aspectlex.base.settings import Settings
from aspectlex.text.languages import language_named
from aspectlex.text.parses import Parses, document
from aspectlex.text.parsing import with_parse_columns
from extractor.labels import Example, Label, labelled_reviews, read_rows, written_sentences

SAMPLE_SIZE = 20_000
WRITTEN = "written"
FOREIGN_CORPUS = {"en": "en_tablets", "zh": "zh_shopping"}
"""The corpus whose names stand for those of a lexicon that was learnt elsewhere."""
_HELD_OUT = ("en_employers",)
_MARKED = re.compile(r"([\[{])([+-])(.+?)[\]}]")
_PASSAGES = Path(__file__).with_name("passages.csv")


class Home(NamedTuple):
    """Where a review comes from."""

    corpus: str = ""
    item_id: str | None = None


@dataclass
class Labelled:
    batch: ReviewBatch
    homes: list[Home]
    is_other: Array
    counts: Array
    """Whether each opinion has a label."""


class Corpora:
    """The corpora of one language."""

    def __init__(self, data: Path, language: str, only: Collection[str] = ()) -> None:
        self.data, self.language = data, language
        paths = sorted((data / "corpora").glob(f"{language}_*.jsonl.gz"))
        named = {path.name.partition(".")[0]: path for path in paths}
        self.rows = {name: read_rows(named[name]) for name in sorted(only or named) if name not in _HELD_OUT}

    def sample(self, corpus: str) -> list[dict[str, Any]]:
        return sorted(self.rows[corpus], key=lambda row: zlib.crc32(row["review_id"].encode()))[:SAMPLE_SIZE]

    def homes(self, texts: list[str]) -> list[Home]:
        found = {row["text"]: Home(name, row.get("item_id")) for name, rows in self.rows.items() for row in rows}
        return [found.get(text, Home()) for text in texts]

    def model(self, corpus: str, products: list[Product]) -> Model:
        """With what a refresh would learn about names."""
        sample, language = self.sample(corpus), language_named(self.language)
        texts = [document(row.get("title"), row["text"]) for row in sample]
        item_ids = [row.get("item_id") for row in sample]
        surveyed = survey_names(texts, item_ids, language)
        model = Model(name_words=name_words(surveyed), taught_names=standings(surveyed))
        model.item_titles = infer_titles(texts, item_ids, language, model.catalogue(products))
        return model


def extracted(texts: list[str], language: str) -> ReviewBatch:
    """With the mentions that the extractor finds when it has no lexicon."""
    columns = {"title": None, "language": language, "item_id": "own"}
    arrays = {name: pa.array([value] * len(texts), pa.string()) for name, value in columns.items()}
    parses = Parses(with_parse_columns(pa.record_batch(arrays | {"text": pa.array(texts)}), Settings().parse))
    is_mention, signs = Model().lexicon((language, "")).read(parses)
    return review_batch(parses, np.flatnonzero(is_mention), signs[is_mention])


def _labelled_rows(examples: list[Example], found: Opinions) -> Iterator[tuple[float, ...]]:
    """Each label in the columns of `Opinions`, and then its answer. The extractor tells which ones compare."""
    comparisons = defaultdict(list)
    for review, start, end, *_ in zip(*found.take(np.flatnonzero(found.compares)), strict=True):
        comparisons[review].append((start, end))
    for review, example in enumerate(examples):
        for label in sorted(example.labels, key=lambda label: tuple(label.opinion)):
            start, end = label.opinion
            compares = any(start < its_end and its_start < end for its_start, its_end in comparisons[review])
            yield review, start, end, *(label.feature or label.opinion), label.sign, compares, 0, label.elsewhere


def _at_labelled_spans(examples: list[Example], corpora: Corpora) -> Labelled:
    texts = [example.text for example in examples]
    batch = extracted(texts, corpora.language)
    *columns, is_other = np.array(list(_labelled_rows(examples, batch.opinions)), np.int64).T
    opinions = Opinions(*columns)
    opinions = opinions._replace(compares=opinions.compares > 0, elsewhere=np.full(len(is_other), np.nan))
    return Labelled(batch._replace(opinions=opinions), corpora.homes(texts), is_other > 0, np.ones(len(is_other), bool))


def labelled(corpora: Corpora, split: str) -> Labelled:
    return _at_labelled_spans(labelled_reviews(corpora.data, corpora.language, split), corpora)


def _marked_example(line: str) -> Example:
    """An opinion stands with its sign in square brackets, or in curly ones if it is about another product."""
    labels = []
    for earlier, marked in enumerate(_MARKED.finditer(line)):
        start, sign = marked.start() - 3 * earlier, 1 if marked[2] == "+" else -1
        labels.append(Label(None, (start, start + len(marked[3])), sign, elsewhere=marked[1] == "{"))
    return Example(_MARKED.sub(r"\3", line), labels)


def written(corpora: Corpora) -> tuple[Labelled, Catalogue]:
    """The extractor's written sentences and those beside this file, and a catalogue for the names in the latter.

    The file's first line lists the names. They are rivals, except in a line that starts with "=".
    """
    names, *lines = Path(__file__).with_name(f"written_{corpora.language}.txt").read_text("utf-8").splitlines()
    others = written_sentences(corpora.language)
    found = _at_labelled_spans([*others, *(_marked_example(line.lstrip("=")) for line in lines)], corpora)
    found.homes[len(others) :] = [Home(WRITTEN, "named" if line[0] == "=" else "other") for line in lines]
    titles = {"named": names.lower(), "other": ""}
    return found, Catalogue(inferred_titles=titles, taught=dict.fromkeys(names.split(", "), Standing.PRODUCT))


def as_extracted(corpora: Corpora, split: str) -> Labelled:
    """The extractor's mentions. Those count that overlap a label of their own polarity."""
    examples = labelled_reviews(corpora.data, corpora.language, split)
    texts = [example.text for example in examples]
    batch = extracted(texts, corpora.language)
    opinions, answers = batch.opinions, []
    for review, start, end, sign in zip(opinions.review, opinions.start, opinions.end, opinions.sign, strict=True):
        labels = (label for label in examples[review].labels if label.sign == sign != 0)
        answers.append(next((x.elsewhere for x in labels if x.opinion[0] < end and start < x.opinion[1]), -1))
    return Labelled(batch, corpora.homes(texts), np.array(answers) > 0, np.array(answers) >= 0)


def passages(corpora: Corpora) -> Labelled:
    """The extractor's mentions. Those count that lie in a passage."""
    with _PASSAGES.open(encoding="utf-8") as lines:
        marked = [row for row in csv.DictReader(lines) if row["corpus"] in corpora.rows]
    by_id = {(name, row["review_id"]): row for name, rows in corpora.rows.items() for row in rows}
    reviews = [by_id[row["corpus"], row["review_id"]] for row in marked]
    batch = extracted([review["text"] for review in reviews], corpora.language)
    is_other, counts = [], []
    for review, start in zip(batch.opinions.review, batch.opinions.start, strict=True):
        row = marked[review]
        spans = [span.split("-") for span in row["about_others"].split()]
        is_other.append(any(int(first) <= start < int(end) for first, end in spans))
        counts.append(int(row["start"]) <= start < int(row["end"]))
    homes = [Home(row["corpus"], review.get("item_id")) for row, review in zip(marked, reviews, strict=True)]
    return Labelled(batch, homes, np.array(is_other), np.array(counts))
