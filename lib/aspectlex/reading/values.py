"""Ratings, dates and ids as people write them. What cannot be read raises ValueError."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_ROUNDED_BY_EXCEL = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_STARS = re.compile(
    rf"(?:rated |rating:? ?)?{_NUMBER}(?: ?(?:stars? )?(?:/|out of|of|von|de|sur|su) ?{_NUMBER})?"
    r" ?-?(?:[^\W\d]+|[★⭐])?"
)
_NUMBER_WORDS = {w: str(n) for ws in ("one two three four five", "一 二 三 四 五") for n, w in enumerate(ws.split(), 1)}
_NUMBER_WORD = re.compile(rf"^({'|'.join(_NUMBER_WORDS)})(?= ?(?:star|星|分|$))")
_TENTHS = range(15, 51, 5)
_LEAST_EVIDENCE = 10

_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)|((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{6}Z?)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ])(\d\d?)(?:\2|, )(\d{4}|\d\d)(?!\d)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH, _DAY = rf"({'|'.join(_MONTHS)})[a-z]*\.?", r"(\d\d?)(?:st|nd|rd|th)?"
_NAMED_MONTH = re.compile(
    rf"\b(?:{_MONTH}[ -]{_DAY}|{_DAY}\.?[ -]?(?:of )?{_MONTH}),?[ -]?(?:[\d:]{{8}} (?:[+\w]+ )?)?(\d{{4}}|\d\d)\b(?!:)"
)
_EXCEL_DAYS, _EXCEL_ZERO = range(30_000, 60_000), date(1899, 12, 30)


def as_text(value: Any) -> str | None:
    """A lone surrogate becomes U+FFFD, which keeps offsets and can be stored."""
    if type(value) is not str:
        if is_missing(value):
            return None
        if isinstance(value, list | dict):
            value = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
        elif isinstance(value, bytes):
            value = value.decode(errors="replace")
        else:
            value = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return (value if value.isascii() else _SURROGATE.sub("\ufffd", value)) or None


def is_missing(value: Any) -> bool:
    return (
        not value.strip()
        if isinstance(value, str)
        else value is None or (isinstance(value, float) and math.isnan(value))
    )


def as_key(value: Any) -> str | None:
    return (as_text(value) or "").strip() or None


def read_id(value: Any) -> str | None:
    """Excel turns long ids into 1.11111E+11, and then many are alike."""
    key = as_key(value)
    if key and "+" in key and _ROUNDED_BY_EXCEL.fullmatch(key):
        raise ValueError
    return key[2:-1] if key and key.startswith('="') and key.endswith('"') else key


@lru_cache(maxsize=4096)
def _rating_and_scale(text: str) -> tuple[float, float | None]:
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if text and not text.strip("★⭐☆\ufe0f"):
        return sum(map(text.count, "★⭐")), 5
    if not (found := _STARS.fullmatch(_NUMBER_WORD.sub(lambda word: _NUMBER_WORDS[word[1]], text))):
        raise ValueError
    return float(found[1].replace(",", ".")), float(found[2].replace(",", ".")) if found[2] else None


def rating_scale(values: Iterable[Any]) -> int:
    """What these ratings are out of: 5, 10, 100, or 50 where "45" is four and a half stars."""
    bare = []
    for value in values:
        try:
            rating, scale = _rating_and_scale(str(value)[:100])
        except ValueError:
            continue
        bare += [] if scale else [rating]
    above = [rating for rating in bare if rating > 5]
    if any(rating in _TENTHS for rating in above) and all(rating in _TENTHS or rating == 10 for rating in above):
        return 50 if len(above) > 0.8 * len(bare) else 5
    enough = max(_LEAST_EVIDENCE, 0.2 * len(bare))
    if sum(10 < rating <= 100 for rating in above) >= enough:
        return 100
    return 10 if sum(rating <= 10 for rating in above) >= enough else 5


def read_stars(value: Any, usual_scale: float = 5) -> float:
    """From 0 to 5."""
    rating, scale = _rating_and_scale(str(value)[:100])
    if scale is None:
        scale = 50 if usual_scale == 5 and rating in _TENTHS else 5 if usual_scale == 50 and rating < 5 else usual_scale
    if not scale or rating > scale:
        raise ValueError
    return round(5 * rating / scale, 3)


def is_day_first(values: Iterable[Any]) -> bool | None:
    """Whether 01/02/2024 is in February, if other dates among these show it."""
    found = (_YEAR_LAST.match(value.strip()) for value in values if isinstance(value, str))
    orders = {int(f[1]) > 12 for f in found if f and (int(f[1]) > 12) != (int(f[3]) > 12)}
    return orders.pop() if len(orders) == 1 else None


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _from_number(number: float) -> date:
    if int(number) in _EXCEL_DAYS:
        return _EXCEL_ZERO + timedelta(int(number))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 3e8 <= number / per_second < 5e9:  # 1979 to 2128
            return datetime.fromtimestamp(number // per_second, UTC).date()
    raise ValueError


def read_date(value: Any, day_first: bool | None = None) -> date:
    """The day as written. Epochs, and timestamps that are stored as instants, give the day in UTC."""
    if isinstance(value, datetime):
        return (value.astimezone(UTC) if value.tzinfo else value).date()
    if isinstance(value, date):
        return value
    text = (as_text(value) or "").strip()[:200]
    if found := _YEAR_FIRST.match(text):
        return date(*(int(part) for part in found.groups() if part))
    if found := _YEAR_LAST.match(text):
        first, second = int(found[1]), int(found[3])
        if max(first, second) > 12 or first == second:
            day_first = first > 12
        elif day_first is None:  # Amazon writes "02 8, 2016", and dots follow days
            day_first = {" ": False, ".": True}.get(found[2])
        if day_first is None:
            raise ValueError
        return date(_year(found[4]), *((second, first) if day_first else (first, second)))
    if found := _NAMED_MONTH.search(text.lower()):
        return date(_year(found[5]), _MONTHS.index(found[1] or found[4]) + 1, int(found[2] or found[3]))
    if _ROUNDED_BY_EXCEL.fullmatch(text):
        raise ValueError
    return _from_number(float(text))


def read_sub_ratings(value: Any) -> list[tuple[str, float]]:
    ratings = json.loads(value) if isinstance(value, str) else value
    return sorted((as_text(name) or "", read_stars(stars)) for name, stars in ratings.items() if not is_missing(stars))
