"""English. Its parsers load on first use."""

from collections.abc import Mapping

from aspectlex.text.en import grammar, tokenizer
from aspectlex.text.languages import Analyser, Language, Tokenizer
from aspectlex.text.wordlists import words


class English(Language):
    code = "en"
    marked_words = grammar.MARKED_WORDS
    pointers = ("this",)
    empty_nouns = words("one thing time review")
    discriminators = ("of the {}", "of this {}", "{} has", "{} 's", "{} comes with", "{} with")
    paper_classifier = "word_list"

    def tokenizer(self) -> Tokenizer:
        return tokenizer.Tokenizer()

    def rules(self, english_parser: str) -> Analyser:
        from aspectlex.text.en.analyser import EnglishAnalyser

        return EnglishAnalyser(english_parser)

    def singular(self, noun: str) -> str:
        return grammar.singular(noun)

    def plain_forms(self, adjective: str) -> list[str]:
        return grammar.plain_forms(adjective)

    def listed_verbs(self) -> Mapping[str, str]:
        return grammar.ATTITUDE_VERBS | grammar.EVENT_VERBS


LANGUAGE = English()
