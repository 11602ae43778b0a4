"""Spellings and true synonyms of a feature."""

from aspectlex.topics.sample import Sample


def learn_synonyms(sample: Sample) -> dict[str, str]:
    return {}
