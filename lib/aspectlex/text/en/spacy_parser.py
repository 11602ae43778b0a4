"""Tags and dependencies from any English spaCy pipeline, on this project's tokens."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.base.errors import UserError
from aspectlex.text.en.syntax import DEP, LABEL_OF_NAME, OTHER, PUNCT, PUNCTUATION, TAG_OF_PENN, Syntax
from aspectlex.text.en.tokenizer import plain
from aspectlex.text.tokens import Kind, Tokens

if TYPE_CHECKING:
    from spacy.tokens import Doc


class SpacyParser:
    def __init__(self, pipeline: str) -> None:
        try:
            import spacy

            self._nlp = spacy.load(pipeline, exclude=["ner", "lemmatizer"])
        except (ImportError, OSError) as error:
            raise UserError(f"cannot load the spaCy pipeline {pipeline!r}: {error}") from error

    def weights(self) -> bytes:
        """For the cache's key, since a pipeline that is retrained in place keeps its name and version."""
        return self._nlp.to_bytes(exclude=["vocab", "tokenizer", "meta.json"])

    def docs(self, tokens: Tokens) -> Iterator[tuple[Doc, Array]]:
        """Each text, parsed, with the batch index of each of its tokens."""
        from spacy.tokens import Doc

        def unparsed(start: int, end: int) -> tuple[Doc, Array]:
            places = start + np.flatnonzero(tokens.kinds[start:end] != Kind.BREAK)
            words = [plain(tokens.vocabulary.pieces[i]) for i in tokens.ids[places]]
            # The parser may split a sentence further, but not join two.
            opens: list[int | None] = [True if opens else None for opens in tokens.opens_sentence[places]]
            return Doc(self._nlp.vocab, words=words, sent_starts=opens), places

        return self._nlp.pipe((unparsed(*text) for text in pairwise(tokens.bounds)), as_tuples=True, batch_size=32)

    def __call__(self, tokens: Tokens) -> Syntax:
        tags = np.full(len(tokens), ord(PUNCTUATION), np.uint8)
        labels = np.full(len(tokens), PUNCT, np.uint8)
        own = np.arange(len(tokens))
        heads = own.copy()
        for doc, places in self.docs(tokens):
            if len(doc) and not (doc.has_annotation("TAG") and doc.has_annotation("DEP")):
                raise UserError("the spaCy pipeline must have a tagger and a dependency parser")
            tags[places] = [ord(TAG_OF_PENN.get(token.tag_, OTHER)) for token in doc]
            labels[places] = [LABEL_OF_NAME.get(token.dep_, DEP) for token in doc]
            heads[places] = places[[token.head.i for token in doc]]
        sentences = np.cumsum(tokens.opens_sentence)
        return Syntax(tags, np.where(sentences[heads] == sentences, heads, own), labels)
