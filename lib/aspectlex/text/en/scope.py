"""How an English opinion is meant: negation, degree, cues, wishes, questions and conditions."""

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import Flag
from aspectlex.text.en import grammar as g
from aspectlex.text.en import syntax as sx
from aspectlex.text.en.tree import NONE, Tree
from aspectlex.text.wordlists import words

_REACH = 7
_TRANSPARENT_TAGS = sx.ADVERB + sx.DETERMINER + sx.MODAL + sx.TO + sx.POSSESSIVE
_TRANSPARENT_WORDS = g.LINKING_VERBS | g.HAVE | g.DO | g.DEGREE | words("that as all near of kind sort")
_UNREAL_MODALS = words("could should would 'd might")
_ENDS_REACH = words("then when now still well")


class Scope:
    def __init__(self, tree: Tree, supposed: Array, wished: Array) -> None:
        """`supposed` and `wished` say of each token whether a word such as "if" or "wish" governs it."""
        self._tree, self._supposed, self._wished = tree, supposed.data, wished.data

    def flags(self, start: int, end: int, governor: int = NONE) -> int:
        """Flags for the opinion at these tokens. A negation reaches it through `governor`, the verb above it."""
        tree = self._tree
        flags = self._degree(start, end)
        negator, modal = self._operators(start, governor)
        if modal == "could" or modal == "can" or negator == "never":
            # "could not be better", "never had better", "cannot recommend it enough"
            superlative = flags & Flag.COMPARATIVE or "enough" in (tree.word_after(start, 2), tree.word_after(start, 3))
            if negator and superlative:
                return flags & ~Flag.CUE_FOR
        if negator or (governor != NONE and self._doubted(governor)):
            if flags & Flag.COMPLAINT:  # "not too sweet" denies the excess; "not too good" is just "not good"
                flags &= ~(Flag.COMPLAINT | Flag.CUE_AGAINST)
            elif tree.word_after(end - 1) == "enough":
                flags |= Flag.COMPLAINT
            flags ^= Flag.NEGATED
        elif self._wished[start] or modal == "should" or (modal in _UNREAL_MODALS and flags & Flag.COMPARATIVE):
            if flags & Flag.COMPARATIVE:  # what one wishes more of is wanted, and is lacking
                return flags & ~Flag.CUE_AGAINST | Flag.NEGATED | Flag.CUE_FOR | Flag.COMPLAINT
            return flags | Flag.UNASSERTED
        elif modal in _UNREAL_MODALS and governor != start:
            flags |= Flag.UNASSERTED
        if self._supposed[start] or self._asked(start):
            flags |= Flag.UNASSERTED
        return flags

    def _degree(self, start: int, end: int) -> int:
        tree = self._tree
        before, flags = tree.word_before(start), 0
        if tree.tags[start] == sx.COMPARATIVE or before in ("more", "less") or tree.words[start] == "better":
            flags = Flag.COMPARATIVE | Flag.GRADED
        elif before in g.DEGREE or tree.tags[start] == sx.SUPERLATIVE:
            flags = Flag.GRADED
        if before == "too":
            return flags | Flag.CUE_AGAINST | Flag.COMPLAINT
        if before == "less" or (before == "from" and tree.word_before(start, 2) == "far"):
            return flags | Flag.NEGATED
        if before == "than" and tree.word_before(start, 2) == "less":
            return flags | Flag.NEGATED
        if before in g.MILDLY_AGAINST and not flags & Flag.COMPARATIVE:
            return flags | Flag.CUE_AGAINST if before != "little" or tree.word_before(start, 2) == "a" else 0
        nice_and = before == "and" and tree.word_before(start, 2) == "nice"
        if nice_and or before in g.APPROVING or tree.word_after(end - 1) == "enough":
            return flags | Flag.CUE_FOR | Flag.GRADED
        return flags

    def _operators(self, start: int, governor: int) -> tuple[str, str]:
        """The negator and the modal that stand before the opinion with nothing but function words between."""
        tree, negator, modal = self._tree, "", ""
        if tree.word_before(start) == "or" and tree.word_before(start, 2):  # "not fresh or tasty"
            start -= 2
        for token in range(start - 1, max(start - _REACH, tree.sentence_start[start]) - 1, -1):
            word, tag = tree.words[token], tree.tags[token]
            if word in g.NEGATORS:
                if not negator and (word != "not" or tree.words[token + 1] not in g.NOT_NEGATING):
                    negator = word
            elif tag == sx.MODAL:
                modal = word
            elif word in _ENDS_REACH or not (
                tag in _TRANSPARENT_TAGS or word in _TRANSPARENT_WORDS or token == governor
            ):
                break
        return negator, modal

    def _doubted(self, verb: int) -> bool:
        """As in: I do not think it is good."""
        tree = self._tree
        if tree.labels[verb] in (sx.CCOMP, sx.OPRD):
            above = tree.heads[verb]
            if tree.words[above] in g.BELIEVING and tree.negation[above] != NONE:
                return tree.words[above] != "believe" or tree.word_before(above, 2) not in ("can", "could")
        return False

    def _asked(self, token: int) -> bool:
        tree = self._tree
        if tree.words[tree.sentence_end[token] - 1] != "?":
            return False
        first = tree.sentence_start[token]
        return tree.tags[first] in sx.VERBS + sx.MODAL + sx.QUESTION_WORD
