"""Chinese. Its segmenter loads on first use, since that takes a while."""

from aspectlex.base.settings import ParseSettings
from aspectlex.text.languages import Analyser, AnyTokenizer, Language, SeedClassifier
from aspectlex.text.tokens import UnitSpelling
from aspectlex.text.zh import forms, grammar, seed_classifier
from aspectlex.text.zh.script import HAN, simplified


class Chinese(Language):
    code = "zh"
    parse_version = 2
    script = HAN
    libraries = ("rjieba", "opencc")
    marked_words = grammar.MARKED_WORDS
    cue_words = grammar.CUE_WORDS
    absences = grammar.LACKING
    pointers = ("这个", "这款", "这家", "这本", "这台")
    discriminators = ("{}的", "{}有")

    def tokenizer(self) -> AnyTokenizer:
        from aspectlex.text.zh import tokenizer

        return tokenizer.Tokenizer()

    def rules(self, settings: ParseSettings) -> Analyser:
        from aspectlex.text.zh.analyser import ChineseAnalyser

        return ChineseAnalyser()

    def unit_spellings(self, piece: str, word: str) -> list[UnitSpelling]:
        from aspectlex.text.zh import spelling

        return spelling.unit_spellings(piece, word)

    def feature_form(self, units: list[str]) -> str:
        return forms.feature_form(units)

    def opinion_form(self, units: list[str]) -> str:
        return forms.opinion_form(units)

    def seed_classifier(self) -> SeedClassifier:
        return seed_classifier

    def respelt(self, text: str) -> str:
        return simplified(text)


LANGUAGE = Chinese()
