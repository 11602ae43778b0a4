"""How reviews are cut for counting: dates into periods, and numbers into bands.

Each cut is SQL that Spark and DuckDB read alike, so the tables agree with `show` and `export`.
"""

import math
import re
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel

Period = Literal["day", "week", "month"]
ALL, PRODUCT, PERIOD = "all", "product", "period"
"""The cuts that every run has."""

_MOST_DAYS, _MOST_WEEKS = 45, 45
_MOST_UNBANDED = 12
_NUMERIC_SHARE = 0.95
_BANDS = 5
# Numbers under such a name are labels: version 4.10 is not near 4.1, nor store 7 near store 8.
_LABELS = re.compile(
    r"(?:^|_)(?:id|no|nr|ver)$|version|build|release|firmware|code|zip|postal|number|sku|model|store|shop|branch|year"
    r"|版本|编号|编码|型号|门店|店铺|邮编|年份"
)


def column_name(name: str) -> str:
    """Under which the tables hold a column of the input: "App Version" is `app_version`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def period_for(days: float) -> Period:
    return "day" if days <= _MOST_DAYS else "week" if days <= 7 * _MOST_WEEKS else "month"


def holds_amounts(column: str, values: int, numbers: int, distinct: int) -> bool:
    return distinct > _MOST_UNBANDED and numbers >= _NUMERIC_SHARE * values and not _LABELS.search(column)


def band_edges(low: float, high: float) -> list[float]:
    """Round numbers at even steps, between those that most values lie within."""
    if high <= low:
        return [low, low + 1]
    rough = (high - low) / _BANDS
    step = min(step for size in (1, 2, 5, 10) if (step := size * 10 ** math.floor(math.log10(rough))) >= rough)
    return [round(step * n, 12) for n in range(math.floor(low / step) + 1, math.floor(high / step) + 1)]


class Cuts(BaseModel, frozen=True):
    period: Period = "month"
    by: dict[str, list[float]] = {}
    """The `--by` columns, each with the edges of its bands if it has any."""

    def period_sql(self) -> str:
        """The first day of a review's period. A week starts on Monday."""
        return f"CAST(date_trunc('{self.period}', date) AS DATE)"

    def bands(self, column: str) -> list[str]:
        """In order. A band holds its lower edge."""
        edges = [f"{edge:.15g}" for edge in self.by.get(column, [])]
        middle = (f"{low} to under {high}" for low, high in pairwise(edges))
        return [f"under {edges[0]}", *middle, f"{edges[-1]} and over"] if edges else []

    def value_sql(self, column: str, quote: str) -> str:
        """`quote` encloses a name in the dialect. Text in a column of numbers stays as it is."""
        text = f"CAST({quote}{column}{quote} AS STRING)"
        if not (bands := self.bands(column)):
            return text
        tests = [*(f"< {edge!r}" for edge in self.by[column]), f">= {self.by[column][-1]!r}"]
        cases = (
            f"WHEN try_cast({text} AS DOUBLE) {test} THEN '{band}'" for test, band in zip(tests, bands, strict=True)
        )
        return f"CASE {' '.join(cases)} ELSE {text} END"
