"""Chinese. Its segmenter loads on first use, since that takes a while."""

import re

from aspectlex.text.languages import Analyser, Language, Tokenizer
from aspectlex.text.zh import grammar
from aspectlex.text.zh.script import simplified


class Chinese(Language):
    code = "zh"
    script = re.compile(r"[\u3400-\u9fff]")
    libraries = ("rjieba", "opencc")
    marked_words = grammar.MARKED_WORDS
    pointers = ("这个", "这款", "这家", "这本", "这台")
    discriminators = ("{}的", "{}有")
    paper_classifier = "seeds"

    def tokenizer(self) -> Tokenizer:
        from aspectlex.text.zh import tokenizer

        return tokenizer.Tokenizer()

    def rules(self, english_parser: str) -> Analyser:
        from aspectlex.text.zh.analyser import ChineseAnalyser

        return ChineseAnalyser()

    def respelt(self, text: str) -> str:
        return simplified(text)


LANGUAGE = Chinese()
