"""A code frame: topics as names with example phrases. It is what `--topics` reads, and what a store keeps."""

import json
from collections.abc import Iterator
from typing import Self

from pydantic import Field, ValidationError, model_validator

from aspectlex.base.errors import UserError
from aspectlex.base.settings import Section, read_toml
from aspectlex.text.candidates import OVERALL

MOST_TOPICS, MOST_PHRASES, LONGEST_PHRASE = 200, 200, 200
_HEADER = """\
# Topics for `aspectlex refresh --topics`. Each is a name and some phrases, and mentions go to it by their meaning.
# Rename one by its name. Merge or split by moving phrases. Drop one by moving its line under [drop], or under
# [domain.NAME.drop]: if it is only deleted, it may be found again. `points` keeps the names of points steady.
"""


class DomainFrame(Section):
    topics: dict[str, list[str]] = Field({}, max_length=MOST_TOPICS)
    drop: dict[str, list[str]] = Field({}, max_length=MOST_TOPICS)
    """Topics whose mentions get none."""
    points: list[str] = Field([])
    """Names that points take before any other."""

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        for name, phrases in (*self.topics.items(), *self.drop.items()):
            if not name.strip() or name == OVERALL:
                raise ValueError(f"{name!r} cannot name a topic")
            if len(phrases) > MOST_PHRASES or max(map(len, [name, *phrases])) > LONGEST_PHRASE:
                raise ValueError(
                    f"{name[:40]!r} is over the limit of {MOST_PHRASES} phrases of {LONGEST_PHRASE} characters"
                )
        if both := self.topics.keys() & self.drop.keys():
            raise ValueError(f"{min(both)!r} is both a topic and dropped")
        return self

    def under(self, later: DomainFrame) -> DomainFrame:
        """With the later frame's topics, which outrank these."""
        return DomainFrame.model_construct(
            topics={name: phrases for name, phrases in self.topics.items() if name not in later.drop} | later.topics,
            drop={name: phrases for name, phrases in self.drop.items() if name not in later.topics} | later.drop,
            points=sorted({*self.points, *later.points}),
        )


class Frame(DomainFrame):
    """What stands at the top holds for every domain."""

    domain: dict[str, DomainFrame] = Field({})

    def of(self, domain: str) -> DomainFrame:
        return self.under(self.domain.get(domain, DomainFrame()))

    def to_toml(self) -> str:
        sections = [_section(self, "")]
        sections += [_section(own, f"domain.{_quoted(name)}") for name, own in sorted(self.domain.items())]
        return _HEADER + "".join(line + "\n" for section in sections for line in section)

    def over(self, kept: Frame) -> Frame:
        """This frame in place of the kept one, but for the domains that it says nothing of."""
        return self if self.topics or self.drop else self.model_copy(update={"domain": kept.domain | self.domain})


def _quoted(value: str | list[str]) -> str:
    """TOML reads JSON's strings, but for a bare delete character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _section(frame: DomainFrame, path: str) -> Iterator[str]:
    if frame.points:
        yield from ("", f"[{path}]") if path else ("",)
        yield f"points = {_quoted(frame.points)}"
    for key, topics in (("topics", frame.topics), ("drop", frame.drop)):
        if topics:
            yield from ("", f"[{path}.{key}]" if path else f"[{key}]")
            yield from (f"{_quoted(name)} = {_quoted(phrases)}" for name, phrases in topics.items())


def read_frame(location: str) -> Frame:
    try:
        return Frame.model_validate(read_toml(location))
    except ValidationError as error:
        problems = (
            ": ".join(filter(None, (".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, "))))
            for problem in error.errors()[:5]
        )
        raise UserError(
            f'{location}: {"; ".join(problems)}. It takes [topics], then "Name" = ["phrase", ...]'
        ) from error
