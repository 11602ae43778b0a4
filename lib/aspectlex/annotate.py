"""Apply a learnt model to reviews and to documents with given spans. Needs no Spark and no JVM."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Product
from aspectlex.alignment.given_spans import GivenDocument, given_documents
from aspectlex.config import Settings
from aspectlex.errors import UserError
from aspectlex.mentions import MentionFinder
from aspectlex.model import Model, by_lexicon
from aspectlex.reading.files import local_records
from aspectlex.reading.reviews import by_plain_name, review_batches
from aspectlex.schemas import DEFAULT_DOMAIN
from aspectlex.text.language import language_of
from aspectlex.text.parses import Parses
from aspectlex.text.parsing import with_parse_columns

_DOCUMENTS_PER_BATCH = 500


def choose_domain(model: Model, wanted: str | None) -> str | None:
    """The domain for every review, or None if each review must name its own."""
    domains = sorted({domain for _, domain in model.lexicons})
    if wanted is not None and wanted not in domains:
        raise UserError(f"the lexicon has no domain {wanted!r}: it has {', '.join(domains[:20])}")
    if wanted or len(domains) > 1:
        return wanted
    return domains[0] if domains else DEFAULT_DOMAIN


def input_products(inputs: Sequence[str], settings: Settings) -> list[Product]:
    """The catalogue that the reviews' own name and parent columns form, if the first row has either."""
    first = next(local_records(inputs, settings.input.encoding), None)
    if not first or not {"product_title", "parent_asin"} & by_plain_name(first.fields or {}).keys():
        return []
    batches = review_batches(local_records(inputs, settings.input.encoding), settings.input)
    table = pa.Table.from_batches(batch.select(["item_id", "item_name", "parent_id"]) for batch in batches)
    rows = (
        table.group_by("item_id").aggregate([("item_name", "min"), ("parent_id", "min")]).sort_by("item_id").to_pylist()
    )
    return [Product(row["item_id"], row["item_name_min"], (), row["parent_id_min"]) for row in rows if row["item_id"]]


class Annotator:
    def __init__(
        self, model: Model, settings: Settings, products: Sequence[Product] = (), domain: str | None = None
    ) -> None:
        self._model, self._settings, self._domain = model, settings, choose_domain(model, domain)
        self._domains = {domain for _, domain in model.lexicons}
        self._find = MentionFinder(model.catalogue(products), Aligner.load(settings.alignment))

    def annotate(self, reviews: pa.RecordBatch) -> list[dict[str, Any]]:
        """A record for each row of `INGESTED`. A rejected row has no polarity, and says why."""
        records: list[dict[str, Any]] = [
            {"review_id": review_id, "polarity": None, "mentions": []} | ({"rejected": reason} if reason else {})
            for review_id, reason in zip(reviews["review_id"].to_pylist(), reviews["reason"].to_pylist(), strict=True)
        ]
        for (language, domain), numbers, rows in by_lexicon(
            with_parse_columns(reviews, self._settings.parse.english_parser)
        ):
            key, parses = (language, self._domain or self._own(domain)), Parses(rows)
            for number, score in zip(
                numbers.tolist(), self._model.classifier(key).scores(parses)[0].tolist(), strict=True
            ):
                records[number]["polarity"] = "positive" if score >= 0 else "negative"
            review, mentions = self._find(parses, self._model.lexicon(key))
            for number, mention in zip(numbers[review].tolist(), mentions.to_pylist(), strict=True):
                records[number]["mentions"].append(mention)
        return records

    def _own(self, domain: str) -> str:
        if domain not in self._domains:
            raise UserError(
                f"the run has several domains, and a review's {self._settings.input.domain_column!r} ({domain}) "
                "is none of them: choose one with --domain"
            )
        return domain

    def annotate_all(self, batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
        derived_ids = Counter[str]()
        for batch in batches:
            for record, is_derived in zip(self.annotate(batch), batch["id_is_derived"].to_pylist(), strict=True):
                if is_derived:  # equal rows are numbered, as in a refresh
                    derived_ids[record["review_id"]] += 1
                    record["review_id"] += f"-{n}" if (n := derived_ids[record["review_id"]]) > 1 else ""
                yield record


def sentence_signs(sentences: list[str], model: Model, domain: str | None, english_parser: str) -> list[int]:
    """The sign of the sum of each sentence's mentions."""
    columns = {"title": [None] * len(sentences), "text": sentences, "language": list(map(language_of, sentences))}
    texts = pa.record_batch({name: pa.array(values, pa.string()) for name, values in columns.items()})
    batch = with_parse_columns(texts, english_parser).append_column("domain", pa.repeat(domain or "", len(sentences)))
    signs = np.zeros(len(sentences), np.int64)
    for key, numbers, rows in by_lexicon(batch.filter(batch["tokens"].is_valid())):
        parses = Parses(rows)
        is_mention, meant = model.lexicon(key).read(parses)
        places = np.flatnonzero(batch["tokens"].is_valid().to_numpy(False))[numbers]
        signs[places] = np.sign(np.bincount(parses.review_of_candidate, meant * is_mention, len(parses)))
    return list(signs.tolist())


def read_documents(
    paths: Sequence[str], model: Model, settings: Settings, domain: str | None = None
) -> Iterator[list[GivenDocument]]:
    """Batches of the files' documents, with their sentences' polarity."""
    domain = choose_domain(model, domain)
    if domain is None:
        raise UserError("the run has several domains: choose one with --domain")
    records = local_records(paths)
    while batch := list(islice(records, _DOCUMENTS_PER_BATCH)):
        if broken := next((record for record in batch if record.fields is None), None):
            raise UserError(f"{broken.source}: not a JSON object")
        yield given_documents(
            [(record.source, record.fields or {}) for record in batch],
            lambda sentences: sentence_signs(sentences, model, domain, settings.parse.english_parser),
        )
