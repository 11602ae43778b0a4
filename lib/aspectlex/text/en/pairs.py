"""Turn a noun that an English opinion judges into candidates, one for each feature that it names."""

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import NO_FEATURE, OVERALL, Candidate, Flag
from aspectlex.text.en import grammar as g
from aspectlex.text.en import syntax as sx
from aspectlex.text.en.tree import MAX_STEPS, NONE, Tree
from aspectlex.text.wordlists import words

Opinion = tuple[int, int, str]
"""Start, end and the form that the lexicon lists."""

_PRONOUN_REACH = 12
_MEASURES = words("lot plenty ton couple bunch kind sort type piece bit all some most one both any none each rest")


def _is_feature(phrase: str, opinion: Opinion) -> bool:
    return len(phrase) > 1 and phrase != opinion[2] and phrase not in g.NON_FEATURES


class Pairs:
    def __init__(self, tree: Tree, phrase_start: Array, phrase_end: Array, may_name: Array) -> None:
        """`phrase_start` and `phrase_end` give the noun phrase around each token, and are equal outside one.

        `may_name` marks the adjectives that join the name of what another word judges: "the hard drive failed".
        """
        self._tree, self._may_name = tree, may_name.data
        self.phrase_start, self.phrase_end = phrase_start.data, phrase_end.data
        self.found: list[Candidate] = []

    def add(self, noun: int, opinion: Opinion, flags: int, *, pronouns: bool = True, modified: bool = False) -> bool:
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
            start, end = self.phrase_start[noun], self.phrase_end[noun]
            if start < end and start != opinion[1] and tree.word_before(start) and self._may_name[start - 1]:
                start = tree.whole_word(start - 1)[0]
            if start < opinion[1] <= noun:
                start = opinion[1] + (tree.words[opinion[1]] == "-")
            if start < end and not start <= opinion[0] < end and _is_feature(tree.text(start, end), opinion):
                self.add_span(start, end, opinion, flags)
            listed = tree.conjunct[noun]
            if listed <= noun or tree.tags[listed] not in sx.NOUNS or tree.subject[listed] != NONE:
                break
            # "great food and service" shares its adjective; "great food and slow service" does not
            between = tree.tags[end : self.phrase_start[listed]]
            if between.strip(sx.CONJUNCTION + sx.PUNCTUATION) if modified else end <= opinion[0] < listed:
                break
            noun = listed
        return len(self.found) > before

    def add_verb(self, verb: int, opinion: Opinion, flags: int) -> None:
        """A verb as the feature. In other tenses than the present it tells a story, and names no trait."""
        word = self._tree.words[verb]
        if (
            name := g.SENSES.get(word)
            or g.EVENT_VERBS.get(word)
            or (self._tree.tags[verb] == sx.VERB and g.singular(word))
        ):
            self.found.append(Candidate(opinion[0], opinion[1], verb, verb + 1, flags, name, opinion[2]))

    def add_span(self, start: int, end: int, opinion: Opinion, flags: int) -> None:
        self.found.append(Candidate(opinion[0], opinion[1], start, end, flags, self._tree.text(start, end), opinion[2]))

    def antecedent(self, pronoun: int) -> int:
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
