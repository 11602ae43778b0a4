"""Documents whose objects and aspects are given as spans, as `align` and `train-aligner` read them."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from aspectlex.alignment.document import Document, ObjectMention, Span
from aspectlex.base.arrays import bounds_of
from aspectlex.base.errors import UserError
from aspectlex.text.languages import AnyTokenizer, Language, language_writing

Answers = list[frozenset[int]]
"""The right objects of each aspect."""
Record = dict[str, Any]
SentenceSigns = Callable[[list[str]], list[int]]


def name_key(name: str) -> str:
    """Case and spaces do not tell objects apart."""
    return "".join(name.casefold().split())


@cache
def _tokenizer(language: Language) -> AnyTokenizer:
    return language.tokenizer()


def _sentence_starts(text: str, language: Language) -> list[int]:
    tokens = _tokenizer(language)([text])
    return list(tokens.starts[tokens.opens_sentence].tolist())


class GivenDocument:
    def __init__(self, record: Record) -> None:
        self.record = record
        sentences = record["sentences"]
        if not isinstance(sentences, list):
            raise TypeError("`sentences` must be a list")
        text, self._starts = "\n".join(sentences), bounds_of(len(sentence) + 1 for sentence in sentences).tolist()
        self._numbers: dict[str, int] = {}
        names: list[str] = []
        mentions = []
        for given in sorted(record["objects"], key=self._span):
            start, end = self._span(given)
            name = given.get("text") or text[start:end]
            if name_key(name) not in self._numbers:
                self._numbers[name_key(name)] = len(names)
                names.append(name)
            mentions.append(ObjectMention(start, end, self._numbers[name_key(name)]))
        replies, speakers = record.get("replies"), record.get("speakers")
        if replies and (len(replies) != len(sentences) or not all(-1 <= parent < len(replies) for parent in replies)):
            raise ValueError("`replies` must give an existing sentence, or -1, for each sentence")
        if speakers and len(speakers) != len(sentences):
            raise ValueError("`speakers` must have one entry for each sentence")
        speakers = speakers and list(map(speakers.index, speakers))
        aspects = sorted(set(map(self._span, record["aspects"])))
        language, starts = language_writing(text), self._starts[:-1]
        true_starts = sorted({*starts, *_sentence_starts(text, language)})
        self.document = Document(
            text, language.products, starts, true_starts, names, mentions, aspects, [], replies, speakers
        )

    def _span(self, given: Record) -> Span:
        sentence, start, end = given["sentence"], given["start"], given["end"]
        if not (0 <= sentence < len(self._starts) - 1 and 0 <= start <= end <= len(self.record["sentences"][sentence])):
            raise ValueError(f"the span {start} to {end} is not within sentence {sentence}")
        return self._starts[sentence] + start, self._starts[sentence] + end

    def answers(self) -> Answers:
        right: dict[Span, set[int]] = {span: set() for span in self.document.aspects}
        for given in self.record["aspects"]:
            if (number := self._numbers.get(name_key(given.get("object") or ""))) is not None:
                right[self._span(given)].add(number)
        return list(map(frozenset, right.values()))

    def with_objects(self, choices: Sequence[int | None]) -> Record:
        names = [None if choice is None else self.document.names[choice] for choice in choices]
        chosen = dict(zip(self.document.aspects, names, strict=True))
        return self.record | {
            "aspects": [given | {"object": chosen[self._span(given)]} for given in self.record["aspects"]]
        }


def given_documents(records: Sequence[tuple[str, Record]], signs: SentenceSigns) -> list[GivenDocument]:
    """Each record comes with the place that it was read from."""
    documents = []
    for source, record in records:
        try:
            documents.append(GivenDocument(record))
        except KeyError as error:
            raise UserError(f"{source}: the field {error} is missing") from error
        except (TypeError, ValueError, AttributeError) as error:
            raise UserError(f"{source}: {error}") from error
    polarities = iter(signs([sentence for given in documents for sentence in given.record["sentences"]]))
    for given in documents:
        given.document.polarities = [next(polarities) for _ in given.record["sentences"]]
    return documents
