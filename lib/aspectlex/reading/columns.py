"""Recognise a review's columns by their usual names."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from aspectlex.base.errors import UserError
from aspectlex.base.settings import InputSettings

_OF_REVIEW = "(?:reviews?|comment|评论|评价|点评)"
_OF_ITEM = "(?:product|item|商品|产品|宝贝)"
# For each field, patterns over plain names, the surest first.
_USUAL_NAMES = {
    "text": [
        f"(?:{_OF_REVIEW}|full)?(?:text|body|content|(?:用户)?内容|正文|文本)"
        "|reviews?|comments?|(?:用户)?(?:评论|评价|点评)(?:详情)?|feedback"
    ],
    "title": ["title", f"{_OF_REVIEW}?(?:title|headline|heading|summary|标题)"],
    "review_id": ["reviewid", f"{_OF_REVIEW}(?:id|编号)", "id"],
    "item_id": [
        "itemid",
        f"asins?|{_OF_ITEM}(?:id|编号)|businessid",
        "(?:shop|hotel|restaurant|listing|app|movie|book|clothing|sku|手机|店铺|商家|商户)id|sku|评论店铺|item",
    ],
    "item_name": [
        "producttitle",
        f"{_OF_ITEM}(?:name|title|名称?|标题)|product|商品",
        "(?:hotel|restaurant|business|shop)name|(?:店铺|商家)名称?|手机型号",
    ],
    "parent_id": ["parentasin", "productparent"],
    "user_id": ["userid", "(?:reviewer|customer|author|profile|(?:评论)?用户|会员)(?:id|编号)|user"],
    "rating": [
        "rating",
        f"{_OF_REVIEW}?(?:overall(?:rating)?|star(?:s|rating)?|(?:user)?ratings?)",
        f"(?:{_OF_REVIEW}|total|reviewer)?(?:score|(?:用户)?(?:星级|评分|得分|打分))",
    ],
    "date": [
        "date",
        "unixreviewtime|timestamp",
        f"(?:{_OF_REVIEW}|publish(?:ed)?|created?|posted|发布|发表|创建)?(?:date|time|datetime|at|时间|日期)",
        "购买时间",
    ],
    "sub_ratings": ["subratings", "scoredetails"],
    "label": ["label"],
}
FIELDS = tuple(_USUAL_NAMES)
_PATTERNS = {field: [re.compile(pattern) for pattern in patterns] for field, patterns in _USUAL_NAMES.items()}
_OF_OTHER_TABLES = {"name", "aliases", "parent", "feature", "opinion", "polarity"}


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """So that "Review ID", `reviewID` and `review_id` are one name."""
    return "".join(filter(str.isalnum, name.lower()))


def could_be_text(name: str) -> bool:
    return bool(_PATTERNS["text"][0].fullmatch(plain_name(name)))


def _given_names(settings: InputSettings) -> list[str]:
    return [*settings.columns.values(), *settings.keep_columns, settings.domain_column or ""]


def known_names(names: Iterable[str], settings: InputSettings) -> int:
    """How many fields these names would give. The row that gives most is a file's header."""
    plain = {plain_name(name) for name in names if 0 < len(name) < 100} - {""}
    given = _OF_OTHER_TABLES.union(map(plain_name, _given_names(settings)))
    return len(plain & given) + sum(
        any(pattern.fullmatch(name) for pattern in patterns for name in plain) for patterns in _PATTERNS.values()
    )


class Mapping(NamedTuple):
    columns: dict[str, str]
    """The column of each field that has one, with `domain` and the kept columns."""

    def __str__(self) -> str:
        return ", ".join(field if field == name else f"{field} ← {name}" for field, name in self.columns.items())


def _candidates(field: str, names: tuple[str, ...], settings: InputSettings) -> list[str]:
    if field in settings.columns:
        wanted = settings.columns[field]
        return [wanted] if wanted in names else [n for n in names if wanted and plain_name(n) == plain_name(wanted)]
    taken = set(map(plain_name, settings.columns.values()))
    # Where the review's columns are `reviews.text` and the like, a bare `id` is the product's.
    if any(name.lower().startswith("reviews.") for name in names):
        if field == "item_id" and "id" in names:
            return ["id"]
        taken.add("id")
    free = [name for name in names if plain_name(name) not in taken]
    return [name for pattern in _PATTERNS[field] for name in free if pattern.fullmatch(plain_name(name))]


def mapping_of(names: tuple[str, ...], settings: InputSettings, source: str) -> Mapping:
    columns = {}
    for field in FIELDS:
        found = _candidates(field, names, settings)
        if field == "text" and len(found) > 1:
            raise UserError(
                f"{source}: the text could be in {' or '.join(repr(name.strip()) for name in found)}: "
                "choose one with --set input.columns.text=NAME"
            )
        if found:
            columns[field] = found[0]
    others = {"domain": settings.domain_column or ""} | {name: name for name in settings.keep_columns}
    by_plain_name = {plain_name(name): name for name in reversed(names) if plain_name(name)}
    return Mapping(
        columns
        | {
            field: by_plain_name[plain]
            for field, name in others.items()
            if (plain := plain_name(name)) in by_plain_name
        }
    )
