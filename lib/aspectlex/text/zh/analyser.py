"""Chinese text to candidates: segment, give each word a class, then match patterns over the classes."""

from collections.abc import Sequence

import numpy as np
import rjieba

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.candidates import Analysis, Candidates, Mark, follows, mark_tokens, runs, word_marks
from aspectlex.text.tokens import Column, Kind
from aspectlex.text.zh import grammar as g
from aspectlex.text.zh.pairs import LONGEST_FEATURE, PairRules
from aspectlex.text.zh.tokenizer import Tokenizer

_PUNCTUATION = {":": g.COLON, " ": g.SPACE, "\n": g.STOP}


def _word_class(word: str) -> str:
    if known := g.CLASS_OF_WORD.get(word) or _PUNCTUATION.get(word):
        return known
    if not word[:1].isalpha():
        return g.OTHER
    tagged = rjieba.tag(word, False)
    if len(tagged) == 1:
        return g.CLASS_OF_TAG.get(tagged[0][1], g.OTHER)
    # A word that the dictionary lacks is most often the name of a part, unless jieba glued it from function words.
    return g.NOUN if g.FUNCTION_CHARACTERS.isdisjoint(word) else g.OTHER


def _word_classes(_: list[str], words: list[str]) -> Array:
    return np.frombuffer("".join(map(_word_class, words)).encode(), np.uint8)


class ChineseAnalyser:
    def __init__(self) -> None:
        self.tokenise = Tokenizer()
        self.vocabulary = self.tokenise.vocabulary
        self._marks = word_marks(self.vocabulary, g.MARKED_WORDS)
        self._moods = word_marks(self.vocabulary, {1: g.SUPPOSING, 2: g.WISHING})
        self._classes = Column(self.vocabulary, _word_classes)

    def __call__(self, texts: Sequence[str]) -> Analysis:
        tokens = self.tokenise(texts)
        marks, classes, words = mark_tokens(tokens, self._marks), self._classes.take(tokens.ids), tokens.words()
        unclassed = classes == ord(g.OTHER)
        classes[unclassed & (tokens.kinds == Kind.PAUSE)] = ord(g.PAUSE)
        classes[tokens.kinds == Kind.STOP] = ord(g.STOP)
        # Only a word that judges takes a degree word, whatever the dictionary calls it: 很上镜.
        is_content = (classes == ord(g.NOUN)) | (classes == ord(g.VERB))
        classes[is_content & shifted(classes == ord(g.DEGREE), 1) & ~tokens.opens_sentence] = ord(g.ADJECTIVE)

        opens_clause, moods = marks & Mark.OPENS_CLAUSE > 0, self._moods.take(tokens.ids)
        starts, ends = runs((classes == ord(g.NOUN)) | (classes == ord(g.VERB)), opens_clause, LONGEST_FEATURE)
        marks[ends - 1] |= Mark.ENDS_PHRASE
        phrases = ["".join(words[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

        supposed, wished = follows(moods == 1, opens_clause), follows(moods == 2, opens_clause)
        rules = PairRules(words, classes.tobytes().decode(), supposed, wished)
        firsts = np.flatnonzero(tokens.opens_sentence).tolist()
        for start, end in zip(firsts, [*firsts[1:], len(tokens)], strict=False):
            rules.sentence(start, end)
        return Analysis(tokens, marks, phrases, Candidates.from_rules(rules.found, tokens))
