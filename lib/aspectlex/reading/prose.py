"""Tell which columns hold the writer's words, where their names leave it open."""

import re
import zlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aspectlex.base.settings import InputSettings
from aspectlex.reading import names as n
from aspectlex.reading.columns import Findings, could_be_text, named_fields, side_of, unclaimed
from aspectlex.reading.names import is_named, mentions

JUDGED_LENGTH = 300
"""Characters of a value that are looked at."""
_WORDS = re.compile(
    r"(?!\s*(?:true|false|yes|no|y|n|nan|null|是|否)\s*$|[\[{]['\"\]}{]|https?:)[\W\d]*+\w", re.IGNORECASE
)
_HAN_RUN = re.compile(r"[\u3400-\u9fff]{5}|[\u3400-\u9fff]{2}[，。！,! ][\u3400-\u9fff]{2}")
_SMALL_WORD = re.compile(r" [a-z]+\b")
_FREE_SHARE = 0.2
_SKETCH_SIZE = 64
_LONGEST_HEADLINE = 80
_REPETITION = 3
_LEAST_GROUP = 10


def _is_sentence(value: str) -> bool:
    """Names and addresses have several words too, but most of theirs have capitals."""
    if value.count(" ") >= 2 and len(_SMALL_WORD.findall(value, 0, 120)) >= 2:
        return True
    return not value.isascii() and bool(_HAN_RUN.search(value))


def _distinct(least_hashes: list[int]) -> float:
    return (_SKETCH_SIZE - 1) * 2**32 / least_hashes[-1] if len(least_hashes) == _SKETCH_SIZE else len(least_hashes)


@dataclass
class Content:
    """Of one column. It is the same in whatever order and pieces the values come."""

    filled: int = 0
    with_words: int = 0
    sentences: int = 0
    characters: int = 0
    least_hashes: list[int] = field(default_factory=list)
    """Of its sentences. They tell how many are distinct."""
    value_hashes: list[int] = field(default_factory=list)
    """The same of its values, whether words or numbers."""

    @classmethod
    def of(cls, values: Sequence[Any]) -> Content:
        texts = Counter(value[:JUDGED_LENGTH] for value in values if type(value) is str and value.strip())
        others = sum(
            isinstance(value, int | list | dict) or (type(value) is float and value == value) for value in values
        )
        numbers = {value for value in values if isinstance(value, int | float) and value == value}
        worded = list(filter(_WORDS.match, texts))
        sentences = list(filter(_is_sentence, worded))
        hashes = {zlib.crc32(sentence.encode(errors="replace")) for sentence in sentences}
        return cls(
            texts.total() + others,
            sum(map(texts.__getitem__, worded)),
            sum(map(texts.__getitem__, sentences)),
            sum(len(text) * texts[text] for text in worded),
            sorted(hashes)[:_SKETCH_SIZE],
            sorted({zlib.crc32(str(value).encode(errors="replace")) for value in (*texts, *numbers)})[:_SKETCH_SIZE],
        )

    def __add__(self, other: Content) -> Content:
        return Content(
            self.filled + other.filled,
            self.with_words + other.with_words,
            self.sentences + other.sentences,
            self.characters + other.characters,
            sorted({*self.least_hashes, *other.least_hashes})[:_SKETCH_SIZE],
            sorted({*self.value_hashes, *other.value_hashes})[:_SKETCH_SIZE],
        )

    @property
    def is_wordless(self) -> bool:
        return 2 * self.with_words < self.filled

    @property
    def is_free_text(self) -> bool:
        return self.sentences > 0 and self.sentences >= _FREE_SHARE * self.filled

    @property
    def mean_length(self) -> float:
        return self.characters / max(self.with_words, 1)

    @property
    def variety(self) -> float:
        """The share of its sentences that are distinct."""
        return _distinct(self.least_hashes) / max(self.sentences, 1)

    @property
    def sorts_into_groups(self) -> bool:
        """Whether it has several values, each shared by many rows, as a version or a store has."""
        return not self.is_free_text and 2 <= _distinct(self.value_hashes) <= self.filled / _LEAST_GROUP


def columns_to_judge(names: Sequence[str], settings: InputSettings) -> list[str]:
    """A lone column with a sure name for the text needs no look."""
    columns = unclaimed(names, settings)
    named = list(filter(could_be_text, columns))
    is_sure = len(named) == 1 and not is_named(n.VAGUE_TEXT, named[0]) and "text" not in settings.columns
    return [name for name in columns if not (is_sure and name in named)]


def _candidates(columns: list[str], contents: Mapping[str, Content], settings: InputSettings) -> list[str]:
    """All but replies, copies, kept columns, and text that many rows share, such as an item's description."""
    passed_through = set(map(n.plain_name, [*settings.keep_columns, settings.domain_column or ""]))
    own = [
        name
        for name in columns
        if not (mentions(n.REPLY, name) or mentions(n.NOT_THE_WRITERS_WORDS, name))
        and n.plain_name(name) not in passed_through
        and not contents[name].is_wordless
    ]
    best = max((contents[name].variety for name in own if contents[name].is_free_text), default=0)
    return [
        name
        for name in own
        if could_be_text(name) or _has_text_name(name) or _REPETITION * contents[name].variety >= best
    ]


def _has_text_name(name: str) -> bool:
    return any(is_named(pattern, name) for pattern in (n.BODY, n.PROS, n.CONS))


def _body_under(headline: str, others: list[str], contents: Mapping[str, Content]) -> list[str]:
    """The much longer columns beside one that is only called "Review"."""
    length = contents[headline].mean_length
    if not is_named(n.VAGUE_TEXT, headline) or length > _LONGEST_HEADLINE:
        return []
    return [name for name in others if contents[name].mean_length > 2 * length and "respon" not in name.lower()]


def _sided(columns: list[str], contents: Mapping[str, Content]) -> list[str]:
    """Pros and cons may be single words if both are there. Alone, `positive` could be a label."""
    sided = [name for name in columns if is_named(n.PROS, name) or is_named(n.CONS, name)]
    has_both = len(set(map(side_of, sided))) == 2
    return [name for name in sided if has_both or contents[name].is_free_text]


def findings_of(
    names: Sequence[str],
    judged: Mapping[str, Content],
    settings: InputSettings,
    earlier_texts: Collection[str] = (),
    earlier_headlines: Collection[str] = (),
) -> Findings:
    """For a file with these columns. What earlier nights found stands, since one night may be too small to show it."""
    columns = unclaimed(names, settings)
    contents = {name: judged.get(name, Content()) for name in columns}
    free_texts = [name for name in columns if contents[name].is_free_text]
    if "text" in settings.columns:
        return Findings(left_out=tuple(free_texts))

    candidates = _candidates(columns, contents, settings)
    named = [name for name in columns if could_be_text(name) and not contents[name].is_wordless]
    others = [name for name in candidates if name not in named]
    bodies = [name for name in others if is_named(n.BODY, name)]
    is_answer = {name: is_named(n.ANSWER, name) or name.strip().endswith(("?", "？")) for name in others}
    answers = [name for name in others if is_answer[name] and name in free_texts and name not in bodies]
    parts = [*_sided(others, contents), *answers, *(name for name in others if name in earlier_texts)]
    unnamed = [name for name in others if name in free_texts and name not in parts]

    headlines, rest = [name for name in columns if name in earlier_headlines], bodies or unnamed
    for name in named if not headlines else []:
        if longer := _body_under(name, [other for other in named if other != name] or rest, contents):
            parts += [other for other in longer if other not in named]
            headlines = [] if "title" in {*named_fields(names, settings), *settings.columns} else [name]
            break
    if not named:
        parts += bodies or unnamed
    wordless = [name for name in columns if could_be_text(name) and name not in named] if named or parts else []
    left_out = [name for name in free_texts if name not in named and name not in parts]
    return Findings(tuple(sorted(set(parts))), tuple(headlines), tuple(wordless), tuple(left_out))
