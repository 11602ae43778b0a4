"""The key under which a language's parses are cached."""

from functools import cache
from importlib.metadata import version

from aspectlex.base.fingerprints import fingerprint
from aspectlex.base.settings import ParseSettings
from aspectlex.text.extractor.network import shipped_files
from aspectlex.text.languages import LANGUAGES, language_named

_LIBRARIES = ("onnxruntime", "ftfy")


@cache
def parser_fingerprints(settings: ParseSettings) -> dict[str, str]:
    """By language, so that a new English parser leaves the Chinese parses alone.

    Code counts by its language's declared version, so that a new comment parses nothing again.
    """
    keys = {}
    for language in map(language_named, LANGUAGES):
        libraries = {name: version(name) for name in (*_LIBRARIES, *language.libraries)}
        method = language.rule_weights(settings) if language.uses_rules(settings) else shipped_files(language.code)
        keys[language.code] = fingerprint(language.parse_version, libraries, language.uses_rules(settings), method)
    return keys
