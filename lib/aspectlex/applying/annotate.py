"""Apply a learnt model to reviews. Needs no Spark and no JVM."""

from collections import Counter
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
from aspectlex.reading.columns import mapping_of
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.products import ITEM_COLUMNS, reviewed_products
from aspectlex.text.parsing import with_parse_columns


def choose_domain(model: Model, wanted: str | None) -> str | None:
    """The domain for every review, or None if each review must name its own."""
    domains = sorted({domain for _, domain in model.lexicons})
    if wanted is not None and wanted not in domains:
        raise UserError(f"the lexicon has no domain {wanted!r}: it has {', '.join(domains[:20])}")
    if wanted or len(domains) > 1:
        return wanted
    return domains[0] if domains else DEFAULT_DOMAIN


def input_products(reviews: LocalReviews, settings: Settings) -> list[Product]:
    """The catalogue that the reviews' name and parent columns form. It costs a pass, if the first row has either."""
    first = next((record for record in reviews.records() if record.fields), None)
    if (
        not first
        or not {"item_name", "parent_id"}
        & mapping_of(tuple(first.fields or ()), settings.input, first.source).columns.keys()
    ):
        return []
    usable = (pa.table(batch.filter(batch["reason"].is_null())) for batch in reviews)
    return reviewed_products(pa.concat_tables(rows.group_by(ITEM_COLUMNS).aggregate([]) for rows in usable))


class Annotator:
    def __init__(
        self, model: Model, settings: Settings, products: Sequence[Product] = (), domain: str | None = None
    ) -> None:
        self._model, self._settings, self._domain = model, settings, choose_domain(model, domain)
        self.catalogue = model.catalogue(products)
        self._find = MentionFinder(self.catalogue, Aligner.load(settings.alignment))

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
        records = self.annotate_parsed(with_parse_columns(reviews, self._settings.parse.english_parser))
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

    def annotate_all(self, batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
        derived_ids = Counter[str]()
        for batch in batches:
            for record, is_derived in zip(self.annotate(batch), batch["id_is_derived"].to_pylist(), strict=True):
                if is_derived:  # equal rows are numbered, as in a refresh
                    derived_ids[record["review_id"]] += 1
                    record["review_id"] += f"-{n}" if (n := derived_ids[record["review_id"]]) > 1 else ""
                yield record
