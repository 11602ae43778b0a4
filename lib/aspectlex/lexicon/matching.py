"""Which of an analyst's overrides a corpus bears out."""

from collections.abc import Iterator
from typing import NamedTuple

from aspectlex.lexicon.overrides import Overrides
from aspectlex.text.forms import feature_forms, plain_form
from aspectlex.text.parses import Parses


class Said(NamedTuple):
    """A feature as reviews have it or, with an opinion, a pair under its merged name."""

    domain: str
    feature: str
    opinion: str = ""


def _named(overrides: Overrides) -> Iterator[tuple[str | None, str, str, str]]:
    """Each override's domain, key, feature and opinion. What a merge calls its features need not occur."""
    for domain, layer in ((None, overrides), *overrides.domain.items()):
        merged = [other for others in layer.merge.values() for other in others]
        for key, features in (("block", layer.block), ("add", layer.add), ("merge", merged)):
            yield from ((domain, key, feature, "") for feature in features)
        for feature, opinions in layer.polarity.items():
            yield from ((domain, "polarity", feature, opinion) for opinion in opinions)


def said_in(parses: Parses, domain: str, overrides: Overrides) -> set[Said]:
    """Only what the overrides name, so that it stays small."""
    rules = overrides.rules(domain)
    wanted = {form for _, _, feature, _ in _named(overrides) for form in feature_forms(feature)}
    features, opinions = (parses.strings(column).to_pylist() for column in ("features", "opinions"))
    found = wanted & {*features, *parses.strings("phrases").to_pylist()}
    pairs = {
        (rules.synonyms.get(feature, feature), opinion) for feature, opinion in zip(features, opinions, strict=True)
    }
    return {Said(domain, feature) for feature in found} | {Said(domain, *pair) for pair in pairs & rules.fixed.keys()}


def unmatched(overrides: Overrides, said: set[Said], domains: set[str]) -> list[str]:
    def is_said(domain: str, feature: str, opinion: str) -> bool:
        synonyms = overrides.rules(domain).synonyms if opinion else {}
        pairs = ((synonyms.get(form, form), opinion and plain_form(opinion)) for form in feature_forms(feature))
        return any(Said(domain, *pair) in said for pair in pairs)

    found = [f"domain.{domain}" for domain in overrides.domain if domain not in domains]
    for domain, key, feature, opinion in _named(overrides):
        scope = domains if domain is None else domains & {domain}
        if scope and not any(is_said(one, feature, opinion) for one in scope):
            what = f"({feature}, {opinion})" if opinion else feature
            found.append(f"{key} {what}" if domain is None else f"domain.{domain}.{key} {what}")
    return found
