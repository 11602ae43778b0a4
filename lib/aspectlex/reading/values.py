"""Ratings, dates and ids as people write them. What cannot be read raises ValueError.

dateutil is not used: it reads no epochs, Excel days or Chinese dates, and it makes a date of "7" or "10:31".
"""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_ROUNDED_BY_EXCEL = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")

_NUMBER = r"(\d+(?:[.,]\d+)?(?:e[+-]?0?\d)?)"
_STARS = re.compile(
    rf"(?:rated |rating:? ?)?{_NUMBER}(?: ?(?:stars? )?(?:/|out of|of|von|de|sur|su) ?{_NUMBER})?"
    r" ?-?(?:[^\W\d]+|[★⭐])?"
)
_NUMBER_WORDS = {w: str(n) for ws in ("one two three four five", "一 二 三 四 五") for n, w in enumerate(ws.split(), 1)}
_NUMBER_WORD = re.compile(rf"^({'|'.join(_NUMBER_WORDS)})(?= ?(?:star|星|分|$))")
_TENTHS = range(15, 51, 5)
_LEAST_EVIDENCE = 10
USUAL_SCALE = 5
_OFF_EVERY_SCALE = 101

_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)|((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{6}Z?)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ])(\d\d?)(?:\2|, )(\d{4}|\d\d)(?!\d)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH, _DAY = rf"({'|'.join(_MONTHS)})[a-z]*\.?", r"(\d\d?)(?:st|nd|rd|th)?"
_NAMED_MONTH = re.compile(
    rf"\b(?:{_MONTH}[ -]{_DAY}|{_DAY}\.?[ -]?(?:of )?{_MONTH}),?[ -]?(?:[\d:]{{8}} (?:[+\w]+ )?)?(\d{{4}}|\d\d)\b(?!:)"
)
_YEAR_AND_MONTH = re.compile(r"((?:19|20)\d\d)(?: ?年 ?(\d\d?) ?月\D*|[-/](\d\d?))")
_MONTH_AND_YEAR = re.compile(rf"\D*\b{_MONTH},?[ -]((?:19|20)\d\d)")
_LABEL = re.compile(r"^(?:\D{1,30}[:：] ?|[\u3400-\u9fff]{1,8} ?|(?:[A-Za-z]+ ){1,6}on )(?=\d)")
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


def is_id(value: Any) -> bool:
    try:
        return (type(value) is str and value.isalnum()) or bool(read_id(value))
    except ValueError:
        return False


@lru_cache(maxsize=4096)
def _rating_and_scale(text: str) -> tuple[float, float | None]:
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if text and not text.strip("★⭐☆\ufe0f"):
        return sum(map(text.count, "★⭐")), 5
    if not (found := _STARS.fullmatch(_NUMBER_WORD.sub(lambda word: _NUMBER_WORDS[word[1]], text))):
        raise ValueError
    return float(found[1].replace(",", ".")), float(found[2].replace(",", ".")) if found[2] else None


def bare_ratings(values: Iterable[Any]) -> Counter[float]:
    """How often each number stands with no scale of its own. Fractions count as halves, to keep the kinds few."""
    counts = Counter[float]()
    for written, count in Counter(str(value)[:100] for value in values).items():
        try:
            rating, scale = _rating_and_scale(written)
        except ValueError:
            continue
        if not scale:
            counts[min(rating if rating % 1 == 0 else rating // 1 + 0.5, _OFF_EVERY_SCALE)] += count
    return counts


def mostly_above(ratings: Counter[float], scale: float) -> bool:
    return 2 * sum(count for rating, count in ratings.items() if rating > scale) > ratings.total()


def _fill(ratings: Counter[float], low: float, high: float) -> bool:
    """Whether more ratings lie between the two than slips would explain."""
    within = [count for rating, count in ratings.items() if low < rating <= high]
    count, share = sum(within), sum(within) / max(ratings.total(), 1)
    if count >= _LEAST_EVIDENCE:
        return share >= (0.02 if len(within) > 2 else 0.2)
    return ratings.total() > 1 and share >= (0.3 if count > 1 else 0.5)


def rating_scale(ratings: Counter[float]) -> int:
    """What the `bare_ratings` are out of: 5, 10, 100, or 50 where "45" is four and a half stars."""
    above = [rating for rating in ratings if rating > USUAL_SCALE]
    if any(rating in _TENTHS for rating in above) and all(rating in _TENTHS or rating == 10 for rating in above):
        return 50 if sum(map(ratings.__getitem__, above)) > 0.8 * ratings.total() else USUAL_SCALE
    if _fill(ratings, 10, 100) and mostly_above(ratings, 10):
        return 100
    return 10 if _fill(ratings, USUAL_SCALE, 10) else USUAL_SCALE


def read_stars(value: Any, usual_scale: float = 5) -> float:
    """From 0 to 5."""
    rating, scale = _rating_and_scale(str(value)[:100])
    if scale is None:
        scale = 50 if usual_scale == 5 and rating in _TENTHS else 5 if usual_scale == 50 and rating < 5 else usual_scale
    if not scale or rating > scale:
        raise ValueError
    return round(5 * rating / scale, 3)


def day_orders(values: Iterable[Any]) -> set[bool]:
    """True if a date among these can only have its day first, and False if one can only have its month first."""
    found = map(_YEAR_LAST.match, {_date_text(value) for value in values if isinstance(value, str)})
    return {int(f[1]) > 12 for f in found if f and (int(f[1]) > 12) != (int(f[3]) > 12)}


def _date_text(text: str) -> str:
    """Without a label before it, such as "Written:" or 撰写日期：."""
    text = text.strip()[:200]
    return text if text[:1].isdigit() else _LABEL.sub("", text)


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
    """The day as written, or the first of a month. Epochs, and timestamps stored as instants, give the day in UTC."""
    if isinstance(value, datetime):
        return (value.astimezone(UTC) if value.tzinfo else value).date()
    if isinstance(value, date):
        return value
    text = _date_text(as_text(value) or "")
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
    if found := _YEAR_AND_MONTH.fullmatch(text):
        return date(int(found[1]), int(found[2] or found[3]), 1)
    if found := _MONTH_AND_YEAR.fullmatch(text.lower()):
        return date(int(found[2]), _MONTHS.index(found[1]) + 1, 1)
    if found := _NAMED_MONTH.search(text.lower()):
        return date(_year(found[5]), _MONTHS.index(found[1] or found[4]) + 1, int(found[2] or found[3]))
    if _ROUNDED_BY_EXCEL.fullmatch(text):
        raise ValueError
    return _from_number(float(text))


def read_sub_ratings(value: Any) -> list[tuple[str, float]]:
    ratings = json.loads(value) if isinstance(value, str) else value
    return sorted((as_text(name) or "", read_stars(stars)) for name, stars in ratings.items() if not is_missing(stars))
