"""Bytes to text."""

import codecs
import re

import charset_normalizer

from aspectlex.base.errors import UserError

INVALID = "\udcff"
"""Stands for invalid bytes until they are counted. No valid file decodes to it."""
MARK_INVALID = "aspectlex.mark"
codecs.register_error(MARK_INVALID, lambda error: (INVALID, error.end))

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_MOST_MESS = 0.2
_DAMAGED_UTF8 = re.compile(rb"\xe2\x80|[a-z]\xc3[\xa0-\xbf][a-z ]")  # its curly quotes and accents


def unknown_encoding(name: str) -> UserError:
    return UserError(f"cannot tell the encoding of {name}: give it with --set input.encoding=NAME, such as utf-8")


def encoding_of(content: bytes, name: str) -> str:
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=float("inf")
    )
    # Reviews and JSON can look messy, so mess counts against no Unicode file.
    unicode = [match for match in matches if match.bom or "utf_8" in match.could_be_from_charset]
    plausible = unicode or [m for m in matches if m.chaos < _MOST_MESS and not _DAMAGED_UTF8.search(content)]
    if not plausible:
        raise unknown_encoding(name)
    return "utf_8" if unicode and not unicode[0].bom else plausible[0].encoding


def decode(content: bytes, name: str) -> str:
    return content.decode(encoding_of(content, name)).removeprefix("\ufeff")
