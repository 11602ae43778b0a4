"""Apply a learnt model to reviews. Needs no Spark and no JVM."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Product
from aspectlex.applying.mentions import MentionFinder
from aspectlex.applying.model import Model, by_lexicon
from aspectlex.base.errors import UserError
from aspectlex.base.schemas import DEFAULT_DOMAIN
from aspectlex.base.settings import Settings
from aspectlex.reading.identity import Numbering
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.products import products_named_by
from aspectlex.text.parsing import with_parse_columns


def choose_domain(model: Model, wanted: str | None) -> str | None:
    """The domain for every review, or None if each review must name its own."""
    domains = sorted({domain for _, domain in model.lexicons})
    if wanted is not None and wanted not in domains:
        raise UserError(f"the lexicon has no domain {wanted!r}: it has {', '.join(domains[:20])}")
    if wanted or len(domains) > 1:
        return wanted
    return domains[0] if domains else DEFAULT_DOMAIN


class Annotator:
    def __init__(
        self, model: Model, settings: Settings, products: Sequence[Product] = (), domain: str | None = None
    ) -> None:
        self._model, self._settings, self._domain = model, settings, choose_domain(model, domain)
        self._aligner = Aligner.load(settings.alignment)
        self._know(products)

    def _know(self, products: Sequence[Product]) -> None:
        self._products, self.catalogue = dict.fromkeys(products), self._model.catalogue(products)
        self._find = MentionFinder(self.catalogue, self._aligner)
        self._widened: tuple[list[Product], Annotator | None] = [], None

    def knowing(self, products: Iterable[Product]) -> Annotator:
        """With these after its own products. The last is kept, since rows often come an item at a time."""
        if not (new := [product for product in products if product not in self._products]):
            return self
        if (widened := self._widened)[0] != new:
            other = copy.copy(self)
            other._know([*self._products, *new])
            widened = self._widened = new, other
        return widened[1] or self

    def annotate_parsed(self, reviews: pa.RecordBatch) -> list[dict[str, Any]]:
        """The `polarity` and `mentions` of each row, which has the columns of its parse."""
        records: list[dict[str, Any]] = [{"polarity": None, "mentions": []} for _ in range(len(reviews))]
        for (language, domain), numbers, rows in by_lexicon(reviews):
            key = language, self._domain or domain
            parses = self._model.parses(key, rows)
            scores = self._model.classifier(key).review_scores(parses)
            for number, score in zip(numbers.tolist(), scores.tolist(), strict=True):
                records[number]["polarity"] = "positive" if score >= 0 else "negative"
            review, mentions = self._find(parses, self._model.lexicon(key), self._model.topics_of(key))
            for number, mention in zip(numbers[review].tolist(), mentions.to_pylist(), strict=True):
                records[number]["mentions"].append(mention)
        return records

    def annotate(self, reviews: pa.RecordBatch) -> list[dict[str, Any]]:
        """A record for each row of `INGESTED`. A rejected row has no polarity, and says why."""
        if self._domain is None:
            self._check_domains(reviews.filter(reviews["reason"].is_null())["domain"].unique().to_pylist())
        records = self.annotate_parsed(with_parse_columns(reviews, self._settings.parse))
        rows = zip(reviews["review_id"].to_pylist(), reviews["reason"].to_pylist(), records, strict=True)
        return [
            {"review_id": name} | record | ({"rejected": reason} if reason else {}) for name, reason, record in rows
        ]

    def _check_domains(self, domains: list[str]) -> None:
        if unknown := set(domains) - {domain for _, domain in self._model.lexicons}:
            raise UserError(
                f"the run has several domains, and a review's {self._settings.input.domain_column!r} ({min(unknown)}) "
                "is none of them: choose one with --domain"
            )

    def annotate_all(self, sources: Iterable[LocalReviews]) -> Iterator[dict[str, Any]]:
        """Each source's reviews are read knowing the items that it names."""
        numbered = Numbering()
        for reviews in sources:
            annotator = self.knowing(products_named_by(reviews))
            for batch in reviews:
                for record, is_derived in zip(
                    annotator.annotate(batch), batch["id_is_derived"].to_pylist(), strict=True
                ):
                    yield record | {"review_id": numbered(record["review_id"])} if is_derived else record
