"""English text to candidates: tokenise, parse, then send each possible opinion to its rule."""

from collections.abc import Sequence

import numpy as np

from aspectlex.base.arrays import Array, ranges, shifted
from aspectlex.base.settings import FAST_PARSER
from aspectlex.text.candidates import Analysis, Candidates, Mark, follows, mark_tokens, runs, word_marks
from aspectlex.text.en import grammar as g
from aspectlex.text.en import syntax as sx
from aspectlex.text.en.adjective_rules import AdjectiveRules
from aspectlex.text.en.fast_parser import FastParser
from aspectlex.text.en.pairs import Pairs
from aspectlex.text.en.scope import Scope
from aspectlex.text.en.spacy_parser import SpacyParser
from aspectlex.text.en.syntax import Parser, Syntax
from aspectlex.text.en.tokenizer import Tokenizer
from aspectlex.text.en.tree import Tree, tagged
from aspectlex.text.en.verb_and_noun_rules import VerbAndNounRules
from aspectlex.text.tokens import Column, Kind, Tokens

_LONGEST_PHRASE = 4

_ROLE_WORDS = {
    "adjective": g.OPINION_ADJECTIVES,
    "never_in_name": g.ADJECTIVES.keys() | g.NON_OPINIONS | g.DEGREE,
    "abundance": g.ABUNDANCE,
    "urging": g.URGING | g.REPLACING,
    "adverb": g.OPINION_ADVERBS.keys() | g.MANNERS,
    "verb": {form.split()[0] for form in g.ATTITUDE_VERBS | g.EVENT_VERBS} | g.STOPPING,
    "noun": {form for noun in g.OPINION_NOUNS for form in (noun, noun + "s", noun + "es")},
    "absence": g.LACKING | {"no", "have"},
    "idiom": {idiom[0] for idiom in g.IDIOMS},
    "idiom_second": {idiom[1] for idiom in g.IDIOMS},
    "degree": g.DEGREE,
    "before_adjective": g.ONLY_BEFORE_ADJECTIVES,
    "hyphen": {"-"},
    "supposing": g.SUPPOSING,
    "wishing": g.WISHING,
}
_ROLE_BITS = {role: 1 << bit for bit, role in enumerate(_ROLE_WORDS)}
_ROLES: dict[str, int] = {}
for _role, _words in _ROLE_WORDS.items():
    for _word in _words:
        _ROLES[_word] = _ROLES.get(_word, 0) | _ROLE_BITS[_role]


class EnglishAnalyser:
    def __init__(self, parser: str = FAST_PARSER) -> None:
        self.tokenise = Tokenizer()
        self.vocabulary = self.tokenise.vocabulary
        self._parse: Parser = FastParser(self.vocabulary) if parser == FAST_PARSER else SpacyParser(parser)
        self._marks = word_marks(self.vocabulary, g.MARKED_WORDS)
        self._roles = Column(self.vocabulary, lambda _, words: np.array([_ROLES.get(w, 0) for w in words], np.uint16))

    def __call__(self, texts: Sequence[str]) -> Analysis:
        tokens = self.tokenise(texts)
        return self.analyse(tokens, self._parse(tokens))

    def analyse(self, tokens: Tokens, syntax: Syntax) -> Analysis:
        roles, marks = self._roles.take(tokens.ids), mark_tokens(tokens, self._marks)
        has = {role: roles & bit > 0 for role, bit in _ROLE_BITS.items()}
        opens_clause = marks & Mark.OPENS_CLAUSE > 0
        tree = Tree(tokens, syntax, has["hyphen"])
        scope = Scope(tree, follows(has["supposing"], opens_clause), follows(has["wishing"], opens_clause))

        is_noun, is_adjective, may_name = _word_classes(tokens, syntax, has)
        starts, ends = _noun_phrases(is_noun, tree.continues_word, opens_clause)
        marks[ends - 1] |= Mark.ENDS_PHRASE
        phrase_start, phrase_end = np.zeros((2, len(tokens)), np.int32)
        inside = ranges(starts, ends - starts)
        phrase_start[inside], phrase_end[inside] = np.repeat(starts, ends - starts), np.repeat(ends, ends - starts)

        pairs = Pairs(tree, phrase_start, phrase_end, may_name)
        adjectives, others = AdjectiveRules(tree, scope, pairs), VerbAndNounRules(tree, scope, pairs)
        free = np.ones(len(tokens), bool)
        for start in np.flatnonzero(has["idiom"] & shifted(has["idiom_second"], -1)).tolist():
            for idiom in g.IDIOMS:
                end = start + len(idiom)
                if tuple(tree.words[start:end]) == idiom and end <= tree.sentence_end[start]:
                    adjectives.idiom(start, end)
                    free[start:end] = False
        for rule, applies in (
            (adjectives.adjective, is_adjective),
            (adjectives.adverb, has["adverb"] & tagged(syntax.tags, sx.ADVERB)),
            (others.verb, has["verb"] & tagged(syntax.tags, sx.VERBS)),
            (others.noun, has["noun"] & is_noun & (syntax.labels != sx.COMPOUND)),
            (others.abundance, has["abundance"]),
            (others.advice, has["urging"] & tagged(syntax.tags, sx.VERBS)),
            (others.absence, has["absence"]),
        ):
            for token in np.flatnonzero(applies & free).tolist():
                rule(token)
        phrases = list(map(tree.text, starts.tolist(), ends.tolist(), strict=True))
        return Analysis(tokens, marks, phrases, Candidates.from_rules(pairs.found, tokens))


def _word_classes(tokens: Tokens, syntax: Syntax, has: dict[str, Array]) -> tuple[Array, Array, Array]:
    """The nouns, the adjectives, and the adjectives that may be part of a name: the tags, mended for review text."""
    is_noun = tagged(syntax.tags, sx.NOUNS) & (tokens.kinds == Kind.WORD)
    modifies = np.isin(syntax.labels, (sx.AMOD, sx.COMPOUND))
    # "wait staff", "operating system", "fried rice"
    before_noun = modifies & shifted(is_noun, -1) & ~has["never_in_name"] & ~shifted(has["degree"], 1)
    is_noun |= before_noun & tagged(syntax.tags, sx.VERBS) & ~shifted(tagged(syntax.tags, sx.ADVERB), 1)
    is_noun |= tagged(syntax.tags, sx.NUMBER) & shifted(tagged(syntax.tags, sx.NAME), 1)  # "Windows 7"
    is_adjective = tagged(syntax.tags, sx.ADJECTIVES) | (has["adjective"] & (~is_noun | modifies))
    is_adjective &= ~(tagged(syntax.tags, sx.ADVERB) & (has["degree"] | has["adverb"]))
    is_adjective &= ~(has["verb"] & tagged(syntax.tags, sx.VERBS))
    is_adjective |= tagged(syntax.tags, sx.PARTICIPLE + sx.GERUND) & (
        (syntax.labels == sx.ACOMP) | shifted(has["degree"], 1)
    )
    is_adjective |= is_noun & shifted(has["before_adjective"], 1) & ~modifies  # an unknown word: "very janky"
    return is_noun & ~is_adjective, is_adjective, before_noun & tagged(syntax.tags, sx.ADJECTIVE)


def _noun_phrases(is_noun: Array, continues_word: Array, opens_clause: Array) -> tuple[Array, Array]:
    """Runs of nouns, where a hyphenated word is a noun if any part of it is."""
    word = np.cumsum(~continues_word)
    in_phrase = np.bincount(word, is_noun)[word] > 0
    starts, ends = runs(in_phrase, opens_clause, _LONGEST_PHRASE)
    return starts + (continues_word[starts] & (ends - starts > 1)), ends
