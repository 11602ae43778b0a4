"""Dependency rules for the English opinions that are verbs or nouns, and for what is said to be missing."""

from aspectlex.text.candidates import ABSENT, Flag
from aspectlex.text.en import grammar as g
from aspectlex.text.en import syntax as sx
from aspectlex.text.en.pairs import Pairs
from aspectlex.text.en.scope import Scope
from aspectlex.text.en.tree import NONE, Tree
from aspectlex.text.wordlists import words

_URGENT = words("sure have got")


class VerbAndNounRules:
    def __init__(self, tree: Tree, scope: Scope, pairs: Pairs) -> None:
        self._tree, self._scope, self._pairs = tree, scope, pairs

    def verb(self, token: int) -> None:
        """As in: I love the screen; the screen froze; the screen stopped working."""
        tree = self._tree
        word, following = tree.words[token], tree.word_after(token)
        if word in g.ATTITUDE_VERBS:
            flags = self._scope.flags(token, token + 1, token) | Flag.PREDICATIVE
            if word in ("like", "prefer") and tree.word_before(token) in ("would", "'d"):
                return
            target = tree.object[token]
            if tree.labels[token] == sx.RELCL and (target == NONE or tree.tags[target] == sx.QUESTION_WORD):
                target = tree.heads[token]
            elif target == NONE and tree.tags[token] == sx.PARTICIPLE:
                target = tree.subject_of(token)
            self._pairs.add(target, (token, token + 1, g.ATTITUDE_VERBS[word]), flags)
            return
        end, lemma = token + 1, g.EVENT_VERBS.get(word)
        if word in g.STOPPING and tree.tags[end] == sx.GERUND and following:
            end, lemma = end + 1, f"stop {following}"
        elif f"{word} {following}" in g.EVENT_VERBS:
            end, lemma = end + 1, g.EVENT_VERBS[f"{word} {following}"]
        if lemma is None or tree.object[token] != NONE or tree.word_before(token) in g.STOPPING:
            return
        flags = self._scope.flags(token, end, token) | Flag.PREDICATIVE
        if lemma != "work" or (flags & Flag.NEGATED and following not in g.OPINION_ADVERBS):
            subject = tree.subject_of(token)
            if not self._pairs.add(self._pairs.antecedent(subject), (token, end, lemma), flags):
                self._pairs.add(subject, (token, end, lemma), flags)

    def noun(self, token: int) -> None:
        """As in: the menu is a joke; problems with the hinge."""
        tree = self._tree
        opinion = (token, token + 1, tree.words[token])
        determiner = token - (tree.tags[token - 1] in sx.ADJECTIVES and bool(tree.word_before(token)))
        label, verb = tree.labels[token], tree.heads[token]
        flags = self._scope.flags(determiner, token + 1, verb) & (Flag.NEGATED | Flag.UNASSERTED) | Flag.PREDICATIVE
        if tree.word_after(token) == ("of" if opinion[2] == "ease" else "with") and self._pairs.add(
            tree.prepositional_object[token + 1], opinion, flags
        ):
            return
        if (
            g.OPINION_NOUNS.get(opinion[2], 0) < 0
            and self._pairs.phrase_start[token] < token < self._pairs.phrase_end[token]
        ):
            self._pairs.add_span(self._pairs.phrase_start[token], token, opinion, flags)  # "battery problems"
        elif label == sx.ATTR or (label == sx.DOBJ and tree.words[verb] in g.HAVE):
            self._pairs.add(tree.subject_of(verb), opinion, flags)
        elif label == sx.NSUBJ and tree.words[verb] in g.BE:
            self._pairs.add(tree.attribute[verb], opinion, flags, pronouns=False)

    def abundance(self, token: int) -> None:
        """As in: plenty of storage."""
        tree = self._tree
        if tree.word_after(token) == "of" and tree.adjective[noun := tree.prepositional_object[token + 1]] == NONE:
            flags = self._scope.flags(token, token + 1) | Flag.PREDICATIVE | Flag.GRADED
            self._pairs.add(noun, (token, token + 1, "plenty"), flags, pronouns=False)

    def advice(self, token: int) -> None:
        """As in: try the soup; I had to replace the cable."""
        tree = self._tree
        before, flags = tree.word_before(token), Flag.PREDICATIVE | Flag.GRADED
        if tree.words[token] in g.REPLACING:
            if tree.words[token] == "replaced" or tree.word_before(token, 2) in g.HAVE:
                target = tree.subject_of(token) if before in g.BE else tree.object[token]
                self._pairs.add(target, (token, token + 1, "replace"), flags | Flag.COMPLAINT, pronouns=False)
            return
        urged = before in ("", "must", "definitely", "should") or (
            before == "to" and tree.word_before(token, 2) in _URGENT
        )
        if urged and tree.word_after(token) in ("the", "their"):
            self._pairs.add(tree.object[token], (token, token + 1, "recommend"), flags, pronouns=False)

    def absence(self, token: int) -> None:
        """As in: no lag; lacks a slot; the lack of a slot; does not have a slot."""
        tree = self._tree
        word, start, noun = tree.words[token], token, NONE
        if word == "no":
            noun = tree.heads[token] if tree.heads[token] > token else NONE
        elif word in g.LACKING:
            through_preposition = tree.word_after(token) in ("of", "in")
            noun = tree.prepositional_object[token + 1] if through_preposition else tree.object[token]
        elif tree.word_before(token) == "not" and tree.word_before(token, 2) in g.DO:
            start, noun = token - 2, tree.object[token]
            if tree.tags[tree.subject_of(token)] == sx.PRONOUN and tree.words[tree.subject_of(token)] != "it":
                return
        if noun != NONE and tree.words[tree.adjective[noun]] not in g.OPINION_ADJECTIVES:
            flags = self._scope.flags(start, token + 1) & (Flag.NEGATED | Flag.UNASSERTED)
            flags |= Flag.CUE_AGAINST if word != "no" else 0  # one lacks only what one wants
            self._pairs.add(noun, (start, token + 1, ABSENT), flags | Flag.PREDICATIVE, pronouns=False)
