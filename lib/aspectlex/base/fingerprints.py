"""Hashes that say whether stored work is still good. Code counts by its content, so no version can be forgotten."""

import json
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

_OUTPUT_ONLY = ("__pycache__", "outputs", "evaluation", "cli")


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return blake2b(value).hexdigest()
    if isinstance(value, set | frozenset):
        return sorted(value)
    return (
        value.model_dump()
        if hasattr(value, "model_dump")
        else value.tolist()
        if hasattr(value, "tolist")
        else vars(value)
    )


def fingerprint(*parts: Any) -> str:
    return blake2b(json.dumps(parts, default=_plain, sort_keys=True).encode(), digest_size=8).hexdigest()


def contents(folder: Traversable, skipped: tuple[str, ...]) -> Iterator[bytes]:
    for child in sorted(folder.iterdir(), key=lambda child: child.name):
        if child.name not in skipped and not child.name.startswith("."):
            yield from contents(child, skipped) if child.is_dir() else [child.read_bytes()]


@cache
def code_fingerprint() -> str:
    return fingerprint(*contents(files("aspectlex"), _OUTPUT_ONLY))
