"""Which reviews and mentions are meant. `show`, `export` and the report all say it this way."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from aspectlex.base.cuts import Cuts

NONE = "(none)"
"""Stands for a missing topic, point, product or value."""


@dataclass(frozen=True)
class Filters:
    """Names are exact here. `lookup.resolved` finds them from what a user typed."""

    domain: str | None = None
    language: str | None = None
    products: tuple[str, ...] = ()
    """Ids. A review's product is its item, or the item's parent."""
    since: date | None = None
    until: date | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    """By `--by` column, a value or a band."""
    topic: str | None = None
    point: str | None = None
    polarity: str | None = None
    requests: bool = False
    features: tuple[str, ...] = ()
    opinion: str | None = None
    rivals: bool = False
    """Mentions about rivals, in place of those about the review's own product."""
    rival_ids: tuple[str, ...] = ()

    def of_reviews(self) -> Filters:
        """Without what tests a mention. These reviews are a count's denominator."""
        return Filters(self.domain, self.language, self.products, self.since, self.until, self.values)

    def sql(self, cuts: Cuts) -> tuple[str, dict[str, Any]]:
        """A DuckDB condition, and its parameters."""
        names = {name: getattr(self, name) for name in ("domain", "language", "topic", "point", "polarity", "opinion")}
        names |= {cuts.value_sql(column, '"'): value for column, value in self.values.items()}
        tests: list[tuple[str, Any]] = [(f"coalesce({name}, '{NONE}') = $?", value) for name, value in names.items()]
        tests += [
            (f"coalesce(product_id, '{NONE}') IN (SELECT unnest($?))", list(self.products) or None),
            ("feature IN (SELECT unnest($?))", list(self.features) or None),
            ("object_id IN (SELECT unnest($?))", list(self.rival_ids) or None),
            ("date >= $?", self.since),
            ("date <= $?", self.until),
            ("request = $?", self.requests or None),
        ]
        used = {f"p{number}": test for number, test in enumerate(tests) if test[1] is not None}
        condition = " AND ".join(test.replace("$?", f"${name}") for name, (test, _) in used.items())
        return condition or "true", {name: value for name, (_, value) in used.items()}

    def arguments(self) -> str:
        """As `show` and `export` take them, quoted for a shell."""
        given = [(name, getattr(self, name)) for name in ("domain", "language", "topic", "point", "polarity")]
        given += [("product", product) for product in self.products]
        given += [("rival", rival) for rival in self.rival_ids]
        given += [("since", self.since), ("until", self.until)]
        given += [("by", f"{column}={value}") for column, value in self.values.items()]
        words = [f"--{name}={shlex.quote(str(value))}" for name, value in given if value is not None]
        return " ".join(words + ["--requests"] * self.requests + ["--rivals"] * (self.rivals and not self.rival_ids))


EVERYTHING = Filters()
