"""The cache's key must change whenever a parse does, and only then."""

import pytest

from aspectlex.base.fingerprints import fingerprint
from aspectlex.base.settings import ParseSettings
from aspectlex.text import versions
from aspectlex.text.languages import LANGUAGES, language_named
from aspectlex.text.parsing import parse

# When this fails, stored parses are out of date: raise the language's `parse_version`, and record it here.
RECORDED = {("en", 2): "3c32fa4339f9c55f", ("zh", 2): "741db8e0a524fc4d"}
TEXTS = {
    "en": [
        "The hinges are sturdy, but the lid isn&#39;t tight enough.Cons: weight<br>It leaked after 2 weeks :(",
        "Sooooo cheap and lighter than my old one! I wish the cords were longer. No rattle. Please add a timer",
        "Pros: grip, colour\nCons: N/A\nIf it is durable, Iâ€™ll keep it. Is the glaze too sweet? Read more",
    ],
    "zh": [
        "面料很舒服，就是拉链不太结实，等了两个小时才送到😡",
        "外觀：漂亮\n比之前买的轻，wifi有点慢 没有异味。希望能加个定时",
        "优点：颜色\n缺点：暂无",
    ],
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_change_of_output_needs_a_new_version(language):
    texts = TEXTS[language]
    parses = [
        parse(texts, [language] * len(texts), ParseSettings(extractor=e)).to_pylist() for e in ("network", "rules")
    ]
    assert fingerprint(parses) == RECORDED[language, language_named(language).parse_version]


def changed_keys(settings=None):
    keys, usual = versions.parser_fingerprints.__wrapped__(settings or ParseSettings()), USUAL
    return [language for language in LANGUAGES if keys[language] != usual[language]]


USUAL = versions.parser_fingerprints(ParseSettings())


def test_the_key_follows_the_extractor():
    assert changed_keys() == []
    assert changed_keys(ParseSettings(extractor="rules")) == ["en", "zh"]


def test_the_key_follows_each_language_s_own_version(monkeypatch):
    monkeypatch.setattr(type(language_named("en")), "parse_version", 0)
    assert changed_keys() == ["en"]


def test_the_key_follows_each_language_s_own_weights(monkeypatch):
    shipped = versions.shipped_files
    monkeypatch.setattr(versions, "shipped_files", lambda language: [b""] if language == "zh" else shipped(language))
    assert changed_keys() == ["zh"]


@pytest.mark.parametrize(("library", "expected"), [("onnxruntime", ["en", "zh"]), ("rjieba", ["zh"]), ("pytest", [])])
def test_the_key_follows_the_libraries_that_matter(monkeypatch, library, expected):
    installed = versions.version
    monkeypatch.setattr(versions, "version", lambda name: "0" if name == library else installed(name))
    assert changed_keys() == expected
