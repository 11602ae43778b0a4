"""The key under which a language's parses are cached."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files

from aspectlex.base.fingerprints import contents, fingerprint
from aspectlex.text.languages import LANGUAGES


@cache
def parser_fingerprints(english_parser: str) -> dict[str, str]:
    """By language, so that a new English parser leaves the Chinese parses alone."""
    outside: dict[str, list[str]] = {"en": [], "zh": [version("rjieba"), version("opencc")]}
    if english_parser != "fast":
        from aspectlex.text.en.spacy_parser import SpacyParser

        outside["en"] = [SpacyParser(english_parser).fingerprint()]
    return {
        language: fingerprint(
            *contents(files("aspectlex.text"), ("__pycache__", *(set(LANGUAGES) - {language}))), *outside[language]
        )
        for language in LANGUAGES
    }
