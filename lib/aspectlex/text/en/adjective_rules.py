"""Dependency rules that find what an English adjective, adverb or idiom judges."""

from aspectlex.text.candidates import Flag
from aspectlex.text.en import grammar as g
from aspectlex.text.en import syntax as sx
from aspectlex.text.en.pairs import Opinion, Pairs
from aspectlex.text.en.scope import Scope
from aspectlex.text.en.tree import MAX_STEPS, NONE, Tree
from aspectlex.text.wordlists import words

_MODIFIERS = (sx.AMOD, sx.COMPOUND, sx.NMOD)
_PREDICATES = (sx.ACOMP, sx.ATTR, sx.OPRD, sx.XCOMP, sx.CCOMP, sx.ROOT, sx.CONJ, sx.ADVCL, sx.RELCL)
_ATTITUDE_PREPOSITIONS = words("with by in about of")
_FEELINGS = words("""
    happy pleased impressed satisfied thrilled amazed delighted disappointed dissapointed unhappy frustrated annoyed
    unimpressed dissatisfied underwhelmed displeased upset disgusted happier blown_away""")
_TAKES_INFINITIVE = words("""
    easy easier hard harder difficult simple impossible quick slow fast fun comfortable uncomfortable awkward tricky
    convenient tough confusing""")


class AdjectiveRules:
    def __init__(self, tree: Tree, scope: Scope, pairs: Pairs) -> None:
        self._tree, self._scope, self._pairs = tree, scope, pairs

    def adjective(self, token: int) -> None:
        tree = self._tree
        start, end = tree.whole_word(token)
        word = tree.text(start, end)
        manner = tree.word_before(start) in g.OPINION_ADVERBS and tree.tags[token] == sx.PARTICIPLE  # "well made"
        if word not in g.NON_OPINIONS and word[0].isalpha() and not manner and tree.word_before(start) != "at":
            self._judge(self._top(start, end), (start, end, word))

    def idiom(self, start: int, end: int) -> None:
        tree = self._tree
        top = self._top(start, end)
        if tree.tags[top] not in sx.VERBS and tree.words[tree.heads[top]] in g.BE:
            self._predicate(tree.heads[top], tree.heads[top], (start, end, tree.text(start, end)))
        else:
            self._judge(top, (start, end, tree.text(start, end)))

    def adverb(self, token: int) -> None:
        tree = self._tree
        word, verb = tree.words[token], tree.heads[token]
        if tree.whole_word(token) != (token, token + 1) or (word == "well" and tree.word_before(token) == "as"):
            return
        if tree.labels[token] == sx.ADVMOD and tree.tags[verb] in sx.VERBS and tree.words[verb] not in g.BE:
            if word in g.OPINION_ADVERBS or word in g.MANNERS:
                self._manner(verb, (token, token + 1, word))
        elif word not in g.OPINION_ADVERBS and (tree.labels[token] in (sx.ACOMP, sx.CONJ) or tree.words[verb] in g.BE):
            self._judge(token, (token, token + 1, word))

    def _top(self, start: int, end: int) -> int:
        """The token that ties these tokens to the rest of the sentence."""
        heads, top = self._tree.heads, end - 1
        while top > start and start <= heads[top] < end and heads[top] != top:
            top -= 1
        return top

    def _judge(self, token: int, opinion: Opinion) -> None:
        tree, before = self._tree, len(self._pairs.found)
        first = tree.first_conjunct(token)
        if tree.words[tree.heads[first]] == "enough":  # parsers often hang the adjective under it
            first = tree.heads[first]
        label, head = tree.labels[first], tree.heads[first]
        if tree.labels[token] == sx.CONJ and self._pairs.phrase_start[opinion[1] % len(tree.heads)] == opinion[1] > 0:
            self._pairs.add(opinion[1], opinion, self._scope.flags(opinion[0], opinion[1]), modified=True)
        elif label in _MODIFIERS and head > first:
            self._attribute(head, opinion)
        elif label == sx.POBJ and tree.words[tree.heads[head]] == "one" and tree.labels[tree.heads[head]] == sx.ATTR:
            self._predicate(tree.heads[head], tree.heads[tree.heads[head]], opinion)  # "is one of the best"
        elif tree.tags[first] in sx.NOUNS and first != token and tree.labels[first] != sx.ATTR:
            pass  # an adjective listed with nouns: its noun is unclear
        elif label in _PREDICATES or tree.subject[first] != NONE:
            self._predicate(first, head if label in (sx.ACOMP, sx.ATTR, sx.OPRD) else first, opinion)
        elif label == sx.ADVMOD and tree.words[head] in g.BE:
            self._predicate(head, head, opinion)
        elif label == sx.ADVMOD and tree.tags[head] in sx.VERBS:
            self._manner(head, opinion)
        elif label == sx.AMOD:
            self._pairs.add(head, opinion, self._scope.flags(opinion[0], opinion[1]))
        if len(self._pairs.found) == before:
            self._nearby(opinion)

    def _attribute(self, noun: int, opinion: Opinion) -> None:
        """As in: a great screen."""
        tree = self._tree
        for _ in range(2):
            if tree.tags[noun] not in sx.NOUNS or tree.labels[noun] == sx.COMPOUND:
                noun = max(noun, tree.heads[noun])
        label, verb = tree.labels[noun], tree.heads[noun]
        flags = self._scope.flags(opinion[0], opinion[1], verb if label in (sx.ATTR, sx.DOBJ) else NONE)
        word, judges = tree.words[noun], opinion[2] in g.OPINION_ADJECTIVES
        if judges and label == sx.NSUBJ and word in g.SHELL_NOUNS:  # "the best part is the screen"
            self._pairs.add(tree.attribute[verb], opinion, flags, pronouns=False)
        elif (
            judges and label == sx.ATTR and (word in g.SHELL_NOUNS or word in g.NON_FEATURES)
        ):  # "the soup is a good choice"
            self._pairs.add(tree.subject_of(verb), opinion, flags)
        else:
            self._pairs.add(noun, opinion, flags, modified=True)

    def _predicate(self, predicate: int, verb: int, opinion: Opinion) -> None:
        """As in: the screen is great."""
        tree = self._tree
        start, end, word = opinion
        flags = self._scope.flags(start, end, verb) | Flag.PREDICATIVE
        following = tree.word_after(end - 1)
        if word in _FEELINGS and following in _ATTITUDE_PREPOSITIONS:
            self._pairs.add(tree.prepositional_object[end], opinion, flags)
            return
        subject = tree.subject_of(predicate)
        if following == "to" and tree.word_after(end) and tree.tags[end + 1] in sx.VERBS:
            if word in _TAKES_INFINITIVE:
                if not self._pairs.add(
                    subject, (start, end, f"{word} to {tree.words[end + 1]}"), flags, pronouns=False
                ):
                    for action in (end + 1, tree.conjunct[end + 1]):
                        if (
                            action > end
                            and tree.tags[action] == sx.VERB
                            and tree.words[action] not in g.PLAIN_VERBS
                            and tree.subject[action] == NONE
                        ):
                            particle = tree.word_after(action) in ("up", "out", "off")
                            self._pairs.add_span(action, action + 1 + particle, opinion, flags)
                return
            if tree.words[subject] == "it":  # "it is good to know"
                return
        if self._pairs.add(subject, opinion, flags, pronouns=False):
            return
        if self._pairs.add(self._pairs.antecedent(subject), opinion, flags, pronouns=False):
            return
        if tree.words[verb] in g.SENSES and verb < start and tree.words[subject] not in ("i", "we", "you", "that"):
            self._pairs.add_verb(verb, opinion, flags)
        elif (
            tree.tags[verb] in sx.VERBS and verb < start and tree.words[verb] not in g.PLAIN_VERBS and verb != predicate
        ):
            self._manner(verb, opinion)
        elif word == "worth" and following == "the":
            self._pairs.add(end + 1, opinion, flags)
        else:
            self._pairs.add(subject, opinion, flags)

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
        elif 0 < start - verb <= 2 and tree.words[verb] not in g.PLAIN_VERBS:  # "works very well"
            opinion = (start, end, f"{g.EVENT_VERBS.get(tree.words[verb], tree.words[verb])} {word}")
        else:
            subject = subject if word in g.OPINION_ADJECTIVES else NONE
        if self._pairs.add(subject, opinion, flags, pronouns=False) or tree.words[verb] in g.PLAIN_VERBS:
            return
        if tree.object[verb] == NONE and abs(start - verb) <= 2 and tree.words[subject] not in ("i", "we", "you"):
            self._pairs.add_verb(verb, (start, end, word), flags)

    def _nearby(self, opinion: Opinion) -> None:
        """Finite-state matching, for what the parser missed: a noun phrase, function words, then the opinion."""
        tree = self._tree
        start, end, _ = opinion
        flags = self._scope.flags(start, end) | Flag.LOOSE
        if tree.word_after(end - 1) and self._pairs.add(end, opinion, flags, modified=True, pronouns=False):
            return
        for token in range(start - 1, max(start - MAX_STEPS, tree.sentence_start[start]) - 1, -1):
            word, tag = tree.words[token], tree.tags[token]
            if tag in sx.NOUNS and word not in g.DEGREE:
                self._pairs.add(token, opinion, flags)
                return
            if not (tag in "RAcd" or word in g.LINKING_VERBS or word in g.DEGREE or word in ("-", "--", ":", "=", ",")):
                return
