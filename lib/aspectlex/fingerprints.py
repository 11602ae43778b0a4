"""Hashes that say whether stored work is still good. Code counts by its content, so no version can be forgotten."""

import json
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from aspectlex.text.language import LANGUAGES

_OUTPUT_ONLY = ("__pycache__", "report", "exports", "evaluation", "demo", "commands")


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


def _contents(folder: Traversable, skipped: tuple[str, ...]) -> Iterator[bytes]:
    for child in sorted(folder.iterdir(), key=lambda child: child.name):
        if child.name not in skipped and not child.name.startswith("."):
            yield from _contents(child, skipped) if child.is_dir() else [child.read_bytes()]


@cache
def code_fingerprint() -> str:
    return fingerprint(*_contents(files("aspectlex"), _OUTPUT_ONLY))


@cache
def parser_fingerprints(english_parser: str) -> dict[str, str]:
    """By language, so that a new English parser leaves the Chinese parses alone."""
    outside: dict[str, list[str]] = {"en": [], "zh": [version("rjieba"), version("opencc")]}
    if english_parser != "fast":
        from aspectlex.text.en.spacy_parser import SpacyParser

        outside["en"] = [SpacyParser(english_parser).fingerprint()]
    return {
        language: fingerprint(
            *_contents(files("aspectlex.text"), ("__pycache__", *(set(LANGUAGES) - {language}))), *outside[language]
        )
        for language in LANGUAGES
    }
