"""A parsed batch, with the look-ups that the rules need."""

import numpy as np

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.en import syntax as sx
from aspectlex.text.en.grammar import singular
from aspectlex.text.en.syntax import Syntax
from aspectlex.text.tokens import Tokens

NONE = -1
MAX_STEPS = 6
"""Bounds every walk, so that cycles and endless lists cost nothing."""


def tagged(tags: Array, wanted: str) -> Array:
    table = np.zeros(128, bool)
    table[list(wanted.encode())] = True
    return table[tags]


class Tree:
    """Arrays are held as memoryviews, which Python indexes several times faster than NumPy arrays.

    `words` and `tags` end in a few full stops, so that looking past either end of the batch is safe.
    """

    def __init__(self, tokens: Tokens, syntax: Syntax, is_hyphen: Array) -> None:
        self.words = tokens.words() + ["."] * MAX_STEPS
        for plural in np.flatnonzero(syntax.tags == ord(sx.PLURAL)).tolist():
            self.words[plural] = singular(self.words[plural])
        self.tags = syntax.tags.tobytes().decode() + sx.PUNCTUATION * MAX_STEPS
        self.heads, self.labels = syntax.heads.data, syntax.labels.data
        index = np.arange(len(tokens))
        sentences = np.cumsum(tokens.opens_sentence) - 1
        firsts = np.append(np.flatnonzero(tokens.opens_sentence), len(tokens))
        self.sentence_start, self.sentence_end = firsts[sentences].data, firsts[sentences + 1].data

        # A hyphenated word is one word to the rules.
        touches = (tokens.starts == shifted(tokens.ends, 1)) & ~tokens.opens_sentence
        joins = is_hyphen & touches & shifted(touches, -1)
        self.continues_word = joins | shifted(joins, 1)
        self._continues_word = np.append(self.continues_word, False).data

        def child(label: int) -> memoryview:
            children = np.flatnonzero((syntax.labels == label) & (syntax.heads != index))
            found = np.full(len(tokens), NONE, np.int32)
            found[syntax.heads[children]] = children
            return found.data

        self.subject, self.object, self.attribute = child(sx.NSUBJ), child(sx.DOBJ), child(sx.ATTR)
        self.conjunct, self.adjective, self.prepositional_object = child(sx.CONJ), child(sx.AMOD), child(sx.POBJ)
        self.negation = child(sx.NEG)

    def whole_word(self, token: int) -> tuple[int, int]:
        start, end = token, token + 1
        while self._continues_word[start] and token - start < MAX_STEPS:
            start -= 1
        while self._continues_word[end] and end - token <= MAX_STEPS:
            end += 1
        return start, end

    def text(self, start: int, end: int) -> str:
        return self.words[start] if end - start == 1 else " ".join(self.words[start:end]).replace(" - ", "-")

    def word_after(self, token: int, distance: int = 1) -> str:
        """The word that far on, or nothing if the sentence ends first."""
        return self.words[token + distance] if token + distance < self.sentence_end[token] else ""

    def word_before(self, token: int, distance: int = 1) -> str:
        return self.words[token - distance] if token - distance >= self.sentence_start[token] else ""

    def first_conjunct(self, token: int) -> int:
        """The start of the list that the token is in, unless it has a subject of its own."""
        for _ in range(MAX_STEPS):
            if self.labels[token] != sx.CONJ or self.subject[token] != NONE:
                break
            token = self.heads[token]
        return token

    def subject_of(self, predicate: int) -> int:
        """The subject, found through auxiliaries, lists of verbs and relative clauses."""
        for _ in range(MAX_STEPS):
            subject, label, head = self.subject[predicate], self.labels[predicate], self.heads[predicate]
            if label == sx.RELCL and (subject == NONE or self.tags[subject] == sx.QUESTION_WORD):
                return head
            if subject != NONE:
                return subject
            if label == sx.ACL:
                return head
            if label not in (sx.CONJ, sx.XCOMP, sx.ACOMP, sx.ATTR, sx.OPRD):
                break
            if label in (sx.XCOMP, sx.OPRD) and self.object[head] != NONE:
                return self.object[head]
            predicate = head
        return NONE
