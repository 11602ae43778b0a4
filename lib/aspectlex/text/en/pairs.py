"""Dependency rules that pair an English opinion with the features it judges."""

from aspectlex.arrays import Array
from aspectlex.text.candidates import ABSENT, NO_FEATURE, OVERALL, Candidate, Flag
from aspectlex.text.en import grammar as g
from aspectlex.text.en import syntax as sx
from aspectlex.text.en.scope import Scope
from aspectlex.text.en.tree import MAX_STEPS, NONE, Tree
from aspectlex.text.wordlists import words

Opinion = tuple[int, int, str]
"""Start, end and the form that the lexicon lists."""

_MODIFIERS = (sx.AMOD, sx.COMPOUND, sx.NMOD)
_PREDICATES = (sx.ACOMP, sx.ATTR, sx.OPRD, sx.XCOMP, sx.CCOMP, sx.ROOT, sx.CONJ, sx.ADVCL, sx.RELCL)
_ATTITUDE_PREPOSITIONS = words("with by in about of")
_FEELINGS = words("""
    happy pleased impressed satisfied thrilled amazed delighted disappointed dissapointed unhappy frustrated annoyed
    unimpressed dissatisfied underwhelmed displeased upset disgusted happier blown_away""")
_TAKES_INFINITIVE = words("""
    easy easier hard harder difficult simple impossible quick slow fast fun comfortable uncomfortable awkward tricky
    convenient tough confusing""")
_MEASURES = words("lot plenty ton couple bunch kind sort type piece bit all some most one both any none each rest")
_PLAIN_VERBS = g.LINKING_VERBS | g.HAVE | g.DO | words("go goes went come comes came know knew")


class PairRules:
    def __init__(self, tree: Tree, scope: Scope, phrase_start: Array, phrase_end: Array) -> None:
        """`phrase_start` and `phrase_end` give the noun phrase around each token, and are equal outside one."""
        self._tree, self._scope = tree, scope
        self._phrase_start, self._phrase_end = phrase_start.data, phrase_end.data
        self.found: list[Candidate] = []

    def adjective(self, token: int) -> None:
        tree = self._tree
        start, end = tree.whole_word(token)
        word = tree.text(start, end)
        if word not in g.NON_OPINIONS and word[0].isalpha():
            self._judge(self._top(start, end), (start, end, word))

    def idiom(self, start: int, end: int) -> None:
        tree = self._tree
        top = self._top(start, end)
        if tree.tags[top] not in sx.VERBS and tree.words[tree.heads[top]] in g.BE:
            self._predicate(tree.heads[top], tree.heads[top], (start, end, tree.text(start, end)))
        else:
            self._judge(top, (start, end, tree.text(start, end)))

    def _top(self, start: int, end: int) -> int:
        """The token that ties these tokens to the rest of the sentence."""
        heads, top = self._tree.heads, end - 1
        while top > start and start <= heads[top] < end and heads[top] != top:
            top -= 1
        return top

    def _judge(self, token: int, opinion: Opinion) -> None:
        tree, before = self._tree, len(self.found)
        first = tree.first_conjunct(token)
        label, head = tree.labels[first], tree.heads[first]
        if label in _MODIFIERS and head > first:
            self._attribute(head, opinion)
        elif tree.tags[first] in sx.NOUNS and first != token and tree.labels[first] != sx.ATTR:
            pass  # an adjective listed with nouns: its noun is unclear
        elif label in _PREDICATES or tree.subject[first] != NONE:
            self._predicate(first, head if label in (sx.ACOMP, sx.ATTR, sx.OPRD) else first, opinion)
        elif label == sx.ADVMOD and tree.tags[head] in sx.VERBS:
            self._manner(head, opinion)
        elif label == sx.AMOD:
            self._add(head, opinion, self._scope.flags(opinion[0], opinion[1]))
        if len(self.found) == before:
            self._nearby(opinion)

    def _attribute(self, noun: int, opinion: Opinion) -> None:
        """As in: a great screen."""
        tree = self._tree
        for _ in range(2):
            if tree.tags[noun] not in sx.NOUNS or tree.labels[noun] == sx.COMPOUND:
                noun = max(noun, tree.heads[noun])
        label, verb = tree.labels[noun], tree.heads[noun]
        flags = self._scope.flags(opinion[0], opinion[1], verb if label in (sx.ATTR, sx.DOBJ) else NONE)
        if opinion[2] in g.OPINION_ADJECTIVES:
            # "the soup is a great starter" judges the soup
            if label == sx.ATTR and self._add(tree.subject_of(verb), opinion, flags, pronouns=False):
                return
            if tree.words[noun] in g.SHELL_NOUNS and label == sx.NSUBJ:
                self._add(tree.attribute[verb], opinion, flags, pronouns=False)
                return
        self._add(noun, opinion, flags, modified=True)

    def _predicate(self, predicate: int, verb: int, opinion: Opinion) -> None:
        """As in: the screen is great."""
        tree = self._tree
        start, end, word = opinion
        flags = self._scope.flags(start, end, verb) | Flag.PREDICATIVE
        following = tree.word_after(end - 1)
        if word in _FEELINGS and following in _ATTITUDE_PREPOSITIONS:
            self._add(tree.prepositional_object[end], opinion, flags)
            return
        subject = tree.subject_of(predicate)
        if following == "to" and tree.word_after(end) and tree.tags[end + 1] in sx.VERBS:
            if word in _TAKES_INFINITIVE:
                if not self._add(subject, (start, end, f"{word} to {tree.words[end + 1]}"), flags, pronouns=False):
                    particle = tree.word_after(end + 1) in ("up", "out", "off")
                    self._add_span(end + 1, end + 2 + particle, opinion, flags)
                return
            if tree.words[subject] == "it":  # "it is good to know"
                return
        if self._add(subject, opinion, flags, pronouns=False):
            return
        if tree.tags[verb] in sx.VERBS and verb < start and tree.words[verb] not in _PLAIN_VERBS and verb != predicate:
            self._manner(verb, opinion)
        elif word == "worth" and following == "the":
            self._add(end + 1, opinion, flags)
        else:
            self._add(subject, opinion, flags)

    def adverb(self, token: int) -> None:
        tree = self._tree
        word, verb = tree.words[token], tree.heads[token]
        if tree.whole_word(token) != (token, token + 1) or (word == "well" and tree.word_before(token) == "as"):
            return
        if tree.labels[token] == sx.ADVMOD and tree.tags[verb] in sx.VERBS and tree.words[verb] not in g.BE:
            if word in g.OPINION_ADVERBS or word in g.MANNERS:
                self._manner(verb, (token, token + 1, word))
        elif word not in g.OPINION_ADVERBS and tree.labels[token] in (sx.ACOMP, sx.CONJ):
            self._judge(token, (token, token + 1, word))

    def _manner(self, verb: int, opinion: Opinion) -> None:
        """As in: the camera works well. Without a named subject the verb is the feature: it runs smoothly."""
        tree = self._tree
        start, end, word = opinion
        flags = self._scope.flags(start, end, verb) | Flag.PREDICATIVE
        subject = tree.subject_of(verb)
        if end == verb and tree.tags[verb] == sx.PARTICIPLE:  # "well made"
            opinion = (start, end + 1, tree.text(start, end + 1))
            if tree.labels[verb] == sx.AMOD:
                subject = tree.heads[verb]
        if self._add(subject, opinion, flags, pronouns=False) or tree.words[verb] in _PLAIN_VERBS:
            return
        if tree.object[verb] == NONE and (subject == NONE or tree.words[subject] in g.PRODUCT_PRONOUNS):
            self._add_span(verb, verb + 1, (start, end, word), flags)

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
            self._add(target, (token, token + 1, g.ATTITUDE_VERBS[word]), flags)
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
            self._add(tree.subject_of(token), (token, end, lemma), flags)

    def noun(self, token: int) -> None:
        """As in: the menu is a joke; problems with the hinge."""
        tree = self._tree
        opinion = (token, token + 1, tree.words[token])
        determiner = token - (tree.tags[token - 1] in sx.ADJECTIVES and bool(tree.word_before(token)))
        label, verb = tree.labels[token], tree.heads[token]
        flags = self._scope.flags(determiner, token + 1, verb) & (Flag.NEGATED | Flag.UNASSERTED) | Flag.PREDICATIVE
        if tree.word_after(token) == "with" and self._add(tree.prepositional_object[token + 1], opinion, flags):
            return
        if label == sx.ATTR or (label == sx.DOBJ and tree.words[verb] in g.HAVE):
            self._add(tree.subject_of(verb), opinion, flags)
        elif label == sx.NSUBJ and tree.words[verb] in g.BE:
            self._add(tree.attribute[verb], opinion, flags, pronouns=False)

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
            self._add(noun, (start, token + 1, ABSENT), flags | Flag.PREDICATIVE, pronouns=False)

    def _nearby(self, opinion: Opinion) -> None:
        """Finite-state matching, for what the parser missed: a noun phrase, function words, then the opinion."""
        tree = self._tree
        start, end, _ = opinion
        flags = self._scope.flags(start, end) | Flag.LOOSE
        if tree.word_after(end - 1) and self._add(end, opinion, flags, modified=True, pronouns=False):
            return
        for token in range(start - 1, max(start - MAX_STEPS, tree.sentence_start[start]) - 1, -1):
            word, tag = tree.words[token], tree.tags[token]
            if tag in sx.NOUNS and word not in g.DEGREE:
                self._add(token, opinion, flags)
                return
            if not (tag in "RAcd" or word in g.LINKING_VERBS or word in g.DEGREE or word in ("-", "--", ":", "=", ",")):
                return

    def _add(self, noun: int, opinion: Opinion, flags: int, *, pronouns: bool = True, modified: bool = False) -> bool:
        """Pair the opinion with a noun and those listed with it. True if that named a feature."""
        tree, before = self._tree, len(self.found)
        if noun == NONE:
            return False
        if tree.words[noun] in _MEASURES and tree.word_after(noun) == "of":
            flags ^= Flag.NEGATED * (tree.words[noun] == "none")
            noun = tree.prepositional_object[noun + 1]
            if noun == NONE:
                return False
        if tree.words[noun] in g.PRODUCT_PRONOUNS or (tree.words[noun] == "one" and tree.word_before(noun) == "this"):
            if pronouns:
                self.found.append(Candidate(opinion[0], opinion[1], NO_FEATURE, NO_FEATURE, flags, OVERALL, opinion[2]))
            return False
        for _ in range(MAX_STEPS):
            start, end = self._phrase_start[noun], self._phrase_end[noun]
            if start < opinion[1] <= noun:
                start = opinion[1] + (tree.words[opinion[1]] == "-")
            if start < end and not start <= opinion[0] < end and tree.text(start, end) not in g.NON_FEATURES:
                self._add_span(start, end, opinion, flags)
            listed = tree.conjunct[noun]
            if listed <= noun or tree.tags[listed] not in sx.NOUNS or tree.subject[listed] != NONE:
                break
            # "great food and service" shares its adjective; "great food and slow service" does not
            if modified and self._phrase_start[listed] - end > 1:
                break
            noun = listed
        return len(self.found) > before

    def _add_span(self, start: int, end: int, opinion: Opinion, flags: int) -> None:
        self.found.append(Candidate(opinion[0], opinion[1], start, end, flags, self._tree.text(start, end), opinion[2]))
