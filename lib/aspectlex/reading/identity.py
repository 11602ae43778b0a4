"""When two rows are one review: derived ids, repeated ids and copies. Spark, `annotate` and exports all go by this."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b, sha1
from itertools import product
from typing import Any

REPEATED_ID = "repeated id"
LATEST_FIRST = "date DESC NULLS LAST, digest, row_hash"
"""The order of rows that share an id, as SQL. The first stays."""
NUMBER_SEPARATOR = "-"
"""Equal rows with no id are all kept: the second gets the derived id with `-2`, and so on."""

_SPACES = b" \t\r\n"
_LEAST_COPIED_WORDS = 8
_MANY_WORDS = re.compile(rf"(?:\W*+(?:[\u3400-\u9fff]|[^\W\u3400-\u9fff]++)){{{_LEAST_COPIED_WORDS}}}")


def _hash(*parts: object) -> int:
    return int.from_bytes(blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest())


def quick_hash(content: bytes, *parts: object) -> int:
    return int.from_bytes(sha1(content + repr(parts).encode(), usedforsecurity=False).digest()[:8]) >> 1


def identified(row: dict[str, Any], document: str) -> dict[str, Any]:
    """The row's `digest`, and its id: the given one, or else a hash of what is said, of what, by whom and when."""
    digest = _hash(document, row["review_id"], row["item_id"], row["user_id"], row["domain"], row["date"])
    return {
        "digest": digest >> 1,
        "id_is_derived": row["review_id"] is None,
        "review_id": row["review_id"] or f"{digest:016x}",
    }


def ids_with_fewer_columns(row: dict[str, Any], documents: Iterable[str]) -> list[str]:
    """The ids under which a store may hold this row, if its item, date or other texts were not read then.

    The fullest comes first, and is the row's own if `documents` starts with its whole text.
    """
    items = dict.fromkeys([row["item_id"], row["parent_id"], row["item_name"], None])
    readings = product(dict.fromkeys(filter(None, documents)), items, dict.fromkeys([row["date"], None]))
    return [f"{_hash(text, None, item, row['user_id'], row['domain'], date):016x}" for text, item, date in readings]


class Numbering:
    """Numbers the repeats of derived ids, as they come."""

    def __init__(self) -> None:
        self._seen = Counter[str]()

    def __call__(self, review_id: str) -> str:
        self._seen[review_id] += 1
        return review_id if (number := self._seen[review_id]) == 1 else f"{review_id}{NUMBER_SEPARATOR}{number}"


def copy_key(row: dict[str, Any]) -> int | None:
    """Equal for reviews that are copies. Many people write the same few words, but one person does not twice a day."""
    text = row["text"] or row["title"]
    if _MANY_WORDS.match(text):
        writer: tuple = ()
    elif row["user_id"]:
        writer = row["user_id"], row["date"]
    else:
        return None
    return quick_hash(text.encode().lower().translate(None, _SPACES), row["language"], row["domain"], writer)
