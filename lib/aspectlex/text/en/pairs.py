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

_PRONOUN_REACH = 12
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
_URGENT = words("sure have got")
_SENSES = {form: verb for verb in words("look feel taste sound smell") for form in g.inflections(verb)}
_PLAIN_VERBS = g.LINKING_VERBS | g.HAVE | g.DO | words("go goes went come comes came know knew")


def _is_feature(phrase: str, opinion: Opinion) -> bool:
    return len(phrase) > 1 and phrase != opinion[2] and phrase not in g.NON_FEATURES


class PairRules:
    def __init__(self, tree: Tree, scope: Scope, phrase_start: Array, phrase_end: Array, may_name: Array) -> None:
        """`phrase_start` and `phrase_end` give the noun phrase around each token, and are equal outside one.

        `may_name` marks the adjectives that join the name of what another word judges: "the hard drive failed".
        """
        self._may_name = may_name.data
        self._tree, self._scope = tree, scope
        self._phrase_start, self._phrase_end = phrase_start.data, phrase_end.data
        self.found: list[Candidate] = []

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

    def _top(self, start: int, end: int) -> int:
        """The token that ties these tokens to the rest of the sentence."""
        heads, top = self._tree.heads, end - 1
        while top > start and start <= heads[top] < end and heads[top] != top:
            top -= 1
        return top

    def _judge(self, token: int, opinion: Opinion) -> None:
        tree, before = self._tree, len(self.found)
        first = tree.first_conjunct(token)
        if tree.words[tree.heads[first]] == "enough":  # parsers often hang the adjective under it
            first = tree.heads[first]
        label, head = tree.labels[first], tree.heads[first]
        if tree.labels[token] == sx.CONJ and self._phrase_start[opinion[1] % len(tree.heads)] == opinion[1] > 0:
            self._add(opinion[1], opinion, self._scope.flags(opinion[0], opinion[1]), modified=True)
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
        word, judges = tree.words[noun], opinion[2] in g.OPINION_ADJECTIVES
        if judges and label == sx.NSUBJ and word in g.SHELL_NOUNS:  # "the best part is the screen"
            self._add(tree.attribute[verb], opinion, flags, pronouns=False)
        elif (
            judges and label == sx.ATTR and (word in g.SHELL_NOUNS or word in g.NON_FEATURES)
        ):  # "the soup is a good choice"
            self._add(tree.subject_of(verb), opinion, flags)
        else:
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
                    for action in (end + 1, tree.conjunct[end + 1]):
                        if (
                            action > end
                            and tree.tags[action] == sx.VERB
                            and tree.words[action] not in _PLAIN_VERBS
                            and tree.subject[action] == NONE
                        ):
                            particle = tree.word_after(action) in ("up", "out", "off")
                            self._add_span(action, action + 1 + particle, opinion, flags)
                return
            if tree.words[subject] == "it":  # "it is good to know"
                return
        if self._add(subject, opinion, flags, pronouns=False):
            return
        if self._add(self._antecedent(subject), opinion, flags, pronouns=False):
            return
        if tree.words[verb] in _SENSES and verb < start and tree.words[subject] not in ("i", "we", "you", "that"):
            self._add_verb(verb, opinion, flags)
        elif (
            tree.tags[verb] in sx.VERBS and verb < start and tree.words[verb] not in _PLAIN_VERBS and verb != predicate
        ):
            self._manner(verb, opinion)
        elif word == "worth" and following == "the":
            self._add(end + 1, opinion, flags)
        else:
            self._add(subject, opinion, flags)

    def _antecedent(self, pronoun: int) -> int:
        """What "it" or "they" stands for in its own sentence: I had the soup and it was cold."""
        tree = self._tree
        if tree.words[pronoun] not in ("it", "they"):
            return NONE
        for token in range(pronoun - 1, max(pronoun - _PRONOUN_REACH, tree.sentence_start[pronoun]) - 1, -1):
            if tree.words[token] in ("it", "they", "this"):
                break
            if tree.labels[token] in (sx.NSUBJ, sx.DOBJ) and tree.tags[token] in sx.NOUNS:
                agrees = (tree.tags[token] == sx.PLURAL) == (tree.words[pronoun] == "they")
                return token if agrees else NONE
        return NONE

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
        elif 0 < start - verb <= 2 and tree.words[verb] not in _PLAIN_VERBS:  # "works very well"
            opinion = (start, end, f"{g.EVENT_VERBS.get(tree.words[verb], tree.words[verb])} {word}")
        else:
            subject = subject if word in g.OPINION_ADJECTIVES else NONE
        if self._add(subject, opinion, flags, pronouns=False) or tree.words[verb] in _PLAIN_VERBS:
            return
        if tree.object[verb] == NONE and abs(start - verb) <= 2 and tree.words[subject] not in ("i", "we", "you"):
            self._add_verb(verb, (start, end, word), flags)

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
            subject = tree.subject_of(token)
            if not self._add(self._antecedent(subject), (token, end, lemma), flags):
                self._add(subject, (token, end, lemma), flags)

    def noun(self, token: int) -> None:
        """As in: the menu is a joke; problems with the hinge."""
        tree = self._tree
        opinion = (token, token + 1, tree.words[token])
        determiner = token - (tree.tags[token - 1] in sx.ADJECTIVES and bool(tree.word_before(token)))
        label, verb = tree.labels[token], tree.heads[token]
        flags = self._scope.flags(determiner, token + 1, verb) & (Flag.NEGATED | Flag.UNASSERTED) | Flag.PREDICATIVE
        if tree.word_after(token) == ("of" if opinion[2] == "ease" else "with") and self._add(
            tree.prepositional_object[token + 1], opinion, flags
        ):
            return
        if g.OPINION_NOUNS.get(opinion[2], 0) < 0 and self._phrase_start[token] < token < self._phrase_end[token]:
            self._add_span(self._phrase_start[token], token, opinion, flags)  # "battery problems"
        elif label == sx.ATTR or (label == sx.DOBJ and tree.words[verb] in g.HAVE):
            self._add(tree.subject_of(verb), opinion, flags)
        elif label == sx.NSUBJ and tree.words[verb] in g.BE:
            self._add(tree.attribute[verb], opinion, flags, pronouns=False)

    def abundance(self, token: int) -> None:
        """As in: plenty of storage."""
        tree = self._tree
        if tree.word_after(token) == "of" and tree.adjective[noun := tree.prepositional_object[token + 1]] == NONE:
            flags = self._scope.flags(token, token + 1) | Flag.PREDICATIVE | Flag.GRADED
            self._add(noun, (token, token + 1, "plenty"), flags, pronouns=False)

    def advice(self, token: int) -> None:
        """As in: try the soup; I had to replace the cable."""
        tree = self._tree
        before, flags = tree.word_before(token), Flag.PREDICATIVE | Flag.GRADED
        if tree.words[token] in g.REPLACING:
            if tree.words[token] == "replaced" or tree.word_before(token, 2) in g.HAVE:
                target = tree.subject_of(token) if before in g.BE else tree.object[token]
                self._add(target, (token, token + 1, "replace"), flags | Flag.COMPLAINT, pronouns=False)
        elif before in ("", "must", "definitely", "should") or (
            before == "to" and tree.word_before(token, 2) in _URGENT
        ):
            if tree.word_after(token) in ("the", "their"):
                self._add(tree.object[token], (token, token + 1, "recommend"), flags, pronouns=False)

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
        if not tree.sentence_start[opinion[0]] <= noun < tree.sentence_end[opinion[0]]:  # NONE is in no sentence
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
            if start < end and start != opinion[1] and tree.word_before(start) and self._may_name[start - 1]:
                start = tree.whole_word(start - 1)[0]
            if start < opinion[1] <= noun:
                start = opinion[1] + (tree.words[opinion[1]] == "-")
            if start < end and not start <= opinion[0] < end and _is_feature(tree.text(start, end), opinion):
                self._add_span(start, end, opinion, flags)
            listed = tree.conjunct[noun]
            if listed <= noun or tree.tags[listed] not in sx.NOUNS or tree.subject[listed] != NONE:
                break
            # "great food and service" shares its adjective; "great food and slow service" does not
            between = tree.tags[end : self._phrase_start[listed]]
            if between.strip(sx.CONJUNCTION + sx.PUNCTUATION) if modified else end <= opinion[0] < listed:
                break
            noun = listed
        return len(self.found) > before

    def _add_verb(self, verb: int, opinion: Opinion, flags: int) -> None:
        """A verb as the feature. In other tenses than the present it tells a story, and names no trait."""
        word = self._tree.words[verb]
        if (
            name := _SENSES.get(word)
            or g.EVENT_VERBS.get(word)
            or (self._tree.tags[verb] == sx.VERB and g.singular(word))
        ):
            self.found.append(Candidate(opinion[0], opinion[1], verb, verb + 1, flags, name, opinion[2]))

    def _add_span(self, start: int, end: int, opinion: Opinion, flags: int) -> None:
        self.found.append(Candidate(opinion[0], opinion[1], start, end, flags, self._tree.text(start, end), opinion[2]))
