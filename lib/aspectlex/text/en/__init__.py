"""English. Its parsers load on first use."""

from collections.abc import Mapping

from aspectlex.base.settings import FAST_PARSER, ParseSettings
from aspectlex.text.en import forms, grammar, spelling, tokenizer
from aspectlex.text.languages import Analyser, AnyTokenizer, Language
from aspectlex.text.tokens import UnitSpelling
from aspectlex.text.wordlists import words


class English(Language):
    code = "en"
    parse_version = 2
    marked_words = grammar.MARKED_WORDS
    cue_words = grammar.CUE_WORDS
    absences = words("no without zero lack lack_of lacking lacking_in missing miss absence_of")
    pointers = ("this",)
    empty_nouns = words("one thing time review")
    discriminators = ("of the {}", "of this {}", "{} has", "{} 's", "{} comes with", "{} with")

    def tokenizer(self) -> AnyTokenizer:
        return tokenizer.Tokenizer()

    def rules(self, settings: ParseSettings) -> Analyser:
        from aspectlex.text.en.analyser import EnglishAnalyser

        return EnglishAnalyser(settings.english_parser)

    def uses_rules(self, settings: ParseSettings) -> bool:
        return super().uses_rules(settings) or settings.english_parser != FAST_PARSER

    def rule_weights(self, settings: ParseSettings) -> list[bytes]:
        from aspectlex.text.en.fast_parser import parser_files
        from aspectlex.text.en.spacy_parser import SpacyParser

        is_shipped = settings.english_parser == FAST_PARSER
        return parser_files() if is_shipped else [SpacyParser(settings.english_parser).weights()]

    def unit_spellings(self, piece: str, word: str) -> list[UnitSpelling]:
        return spelling.unit_spellings(piece, word)

    def feature_form(self, units: list[str]) -> str:
        return forms.feature_form(units)

    def opinion_form(self, units: list[str]) -> str:
        return forms.opinion_form(units)

    def singular(self, noun: str) -> str:
        return grammar.singular(noun)

    def plain_forms(self, adjective: str) -> list[str]:
        return grammar.plain_forms(adjective)

    def listed_verbs(self) -> Mapping[str, str]:
        return grammar.ATTITUDE_VERBS | grammar.EVENT_VERBS


LANGUAGE = English()
