"""From a domain's totals to what the report says of it. Every ranking is by the cautious end of a 95% interval."""

import math
from collections import Counter, defaultdict
from typing import Any

Row = dict[str, Any]
Z = 1.96
_MOST_PERIODS = 36
_RECENT_MONTHS, _EARLIER_MONTHS = 3, 12
_LEAST_COMPLAINTS = 5


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's, for a share."""
    if not total:
        return 0.0, 1.0
    count = min(count, total)
    centre, spread = count + Z**2 / 2, Z * math.sqrt(count * (total - count) / total + Z**2 / 4)
    return max((centre - spread) / (total + Z**2), 0), min((centre + spread) / (total + Z**2), 1)


def _total(rows: list[Row], *names: str) -> Any:
    return sum(row[name] or 0 for row in rows for name in names)


def _grouped(rows: list[Row], key: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _month_number(month: str) -> int:
    return 12 * int(month[:4]) + int(month[5:]) - 1


def _by_month(rows: list[Row], *names: str) -> Counter[int]:
    return Counter({_month_number(m): _total(own, *names) for m, own in _grouped(rows, "month").items() if m})


class _Calendar:
    """The last months, quarters or years that have reviews: the finest that covers nearly all of them."""

    def __init__(self, reviews: Counter[int]) -> None:
        self.reviews, seen = reviews, 0
        # A few mistyped years must not stretch the axis, or pass for the present.
        months = [m for m in sorted(reviews) if (seen := seen + reviews[m]) / reviews.total() >= 0.001] or [0]
        self.last = next(
            (m for m in reversed(months) if sum(reviews[m - back] for back in range(12)) >= 0.002 * seen), 0
        )
        self.step = next((step for step in (1, 3) if self.last - months[0] < step * _MOST_PERIODS), 12)
        first = max(months[0] // self.step, self.last // self.step - _MOST_PERIODS + 1)
        self.periods = range(first, self.last // self.step + 1) if reviews else range(0)

    def labels(self) -> list[str]:
        starts = (divmod(period * self.step, 12) for period in self.periods)
        return [{1: f"{y}-{m + 1:02d}", 3: f"{y} Q{m // 3 + 1}", 12: str(y)}[self.step] for y, m in starts]

    def series(self, counts: Counter[int]) -> list[int]:
        return [sum(counts[period * self.step + month] for month in range(self.step)) for period in self.periods]

    def rise(self, complaints: Counter[int]) -> Row | None:
        """The last three months against the twelve before, if their intervals do not meet."""
        start = self.last - _RECENT_MONTHS + 1
        windows = range(start, self.last + 1), range(start - _EARLIER_MONTHS, start)
        now, before = ([sum(counts[m] for m in window) for counts in (complaints, self.reviews)] for window in windows)
        margin = interval(*now)[0] - interval(*before)[1]
        return {"now": now, "before": before, "margin": margin} if margin > 0 and now[0] >= _LEAST_COMPLAINTS else None


def _star_cost(rows: list[Row], rated: int, star_sum: float, spread: float) -> Row | None:
    """How much higher the domain's mean would be, if those who complain rated as the others do."""
    count, stars = _total(rows, "rated"), _total(rows, "star_sum")
    if not 0 < count < rated:
        return None
    gap = (star_sum - stars) / (rated - count) - stars / count
    margin = Z * spread * math.sqrt(1 / count + 1 / (rated - count))
    return {"stars": stars / count, "reviews": count, "cost": gap * count / rated, "margin": margin * count / rated}


def domain_findings(name: str, rows: list[Row]) -> Row:
    """`rows` are the domain's, from `OVERVIEW`."""
    kinds = _grouped(rows, "kind")
    reviews, calendar = kinds["reviews"], _Calendar(_by_month(kinds["reviews"], "positive", "negative"))
    rated, star_sum = _total(reviews, "rated"), _total(reviews, "star_sum")
    stars = dict(sorted(_grouped([r for r in reviews if r["stars"] is not None], "stars").items()))
    mean = star_sum / rated if rated else 0
    spread = math.sqrt(sum(_total(own, "rated") * (n - mean) ** 2 for n, own in stars.items()) / max(rated, 1))
    features = []
    for feature, own in _grouped(kinds["feature"], "feature").items():
        complaints = _by_month(own, "negative")
        features.append({
            "name": feature, "positive": _total(own, "positive"), "negative": _total(own, "negative"),
            "cost": _star_cost(own, rated, star_sum, spread), "rise": calendar.rise(complaints),
            "praise": calendar.series(_by_month(own, "positive")), "complaints": calendar.series(complaints),
        })  # fmt: skip
    features.sort(key=lambda feature: (-feature["positive"] - feature["negative"], feature["name"]))
    number = {feature["name"]: place for place, feature in enumerate(features)}
    products = sorted(
        _grouped(kinds["product"], "object_id").items(), key=lambda p: -_total(p[1], "positive", "negative")
    )
    return {
        "name": name,
        "reviews": _total(reviews, "positive", "negative"),
        "favourable": _total(reviews, "positive"),
        "meanStars": mean if rated else None,
        "stars": [[n, _total(own, "positive"), _total(own, "negative")] for n, own in stars.items()],
        "periods": calendar.labels(),
        "reviewsByPeriod": calendar.series(calendar.reviews),
        "features": features,
        "products": [
            {
                "id": key,
                "name": (own[0]["object"] or key)[:100],
                "counts": [[number[r["feature"]], r["positive"], r["negative"]] for r in own],
            }
            for key, own in products
        ],
    }
