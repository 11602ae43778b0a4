"""Texts as the units that the product itself would give its network."""

from collections.abc import Sequence

from aspectlex.text.extractor.units import Units, UnitTable
from aspectlex.text.languages import language_named


class Reader:
    def __init__(self, language: str) -> None:
        self.language = language_named(language)
        self._tokenise = self.language.tokenizer()
        self.table = UnitTable(self._tokenise.vocabulary, self.language.unit_spellings, lambda keys: keys)

    def __call__(self, texts: Sequence[str]) -> Units:
        return self.table.units(self._tokenise(texts))

    @property
    def words(self) -> list[str]:
        """Of every token read so far."""
        return self._tokenise.vocabulary.words
