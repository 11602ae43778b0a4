"""The tags and dependency labels that every English parser gives to the pair rules."""

from collections.abc import Callable
from dataclasses import dataclass

from aspectlex.base.arrays import Array
from aspectlex.text.tokens import Tokens

# A tag is one letter, so that a text's tags form a string and a set of tags is a string too.
NOUN, PLURAL, NAME = "N", "S", "P"
ADJECTIVE, COMPARATIVE, SUPERLATIVE, ADVERB = "A", "C", "U", "R"
VERB, PAST, PARTICIPLE, GERUND, MODAL = "V", "D", "E", "G", "M"
PRONOUN, POSSESSIVE, DETERMINER, PREPOSITION, CONJUNCTION = "p", "s", "d", "i", "c"
NUMBER, TO, PARTICLE, QUESTION_WORD, GENITIVE, PUNCTUATION, OTHER = "9", "t", "r", "w", "'", ".", "x"

NOUNS = NOUN + PLURAL + NAME
ADJECTIVES = ADJECTIVE + COMPARATIVE + SUPERLATIVE
VERBS = VERB + PAST + PARTICIPLE + GERUND

_PENN_TAGS = {
    NOUN: "NN", PLURAL: "NNS NNPS", NAME: "NNP", ADJECTIVE: "JJ AFX", COMPARATIVE: "JJR", SUPERLATIVE: "JJS",
    ADVERB: "RB RBR RBS", VERB: "VB VBP VBZ", PAST: "VBD", PARTICIPLE: "VBN", GERUND: "VBG", MODAL: "MD",
    PRONOUN: "PRP EX", POSSESSIVE: "PRP$", DETERMINER: "DT PDT", PREPOSITION: "IN", CONJUNCTION: "CC",
    NUMBER: "CD", TO: "TO", PARTICLE: "RP", QUESTION_WORD: "WDT WP WP$ WRB", GENITIVE: "POS",
    PUNCTUATION: ". , : `` '' -LRB- -RRB- HYPH NFP _SP", OTHER: "",
}  # fmt: skip
TAGS = "".join(_PENN_TAGS)
TAG_OF_PENN = {penn: tag for tag, names in _PENN_TAGS.items() for penn in names.split()}

LABELS = (
    "dep ROOT nsubj dobj amod acomp attr conj cc compound advmod neg prep pobj det poss "
    "aux ccomp xcomp advcl relcl acl oprd appos mark npadvmod nmod nummod prt pcomp expl punct"
).split()
(
    DEP, ROOT, NSUBJ, DOBJ, AMOD, ACOMP, ATTR, CONJ, CC, COMPOUND, ADVMOD, NEG, PREP, POBJ, DET, POSS,
    AUX, CCOMP, XCOMP, ADVCL, RELCL, ACL, OPRD, APPOS, MARK, NPADVMOD, NMOD, NUMMOD, PRT, PCOMP, EXPL, PUNCT,
) = range(len(LABELS))  # fmt: skip

# The last row lets pipelines trained on Universal Dependencies feed the same rules.
LABEL_OF_NAME = {name: label for label, name in enumerate(LABELS)} | {
    "nsubjpass": NSUBJ, "csubj": NSUBJ, "auxpass": AUX, "agent": PREP,
    "root": ROOT, "obj": DOBJ, "nsubj:pass": NSUBJ, "aux:pass": AUX, "cop": AUX, "acl:relcl": RELCL, "nmod:poss": POSS,
}  # fmt: skip


@dataclass
class Syntax:
    tags: Array
    """The ASCII code of each token's tag."""
    heads: Array
    """Index in the batch, always within the token's sentence. A root is its own head. Cycles can occur."""
    labels: Array


Parser = Callable[[Tokens], Syntax]
