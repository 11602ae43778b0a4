"""Every constraint of the alignment program, declared once, as requirements that any solver can read.

Constraint 1, that an aspect takes exactly one object, is part of the program itself (see `program`).
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from aspectlex.alignment.document import Document
from aspectlex.alignment.roles import owns, standards
from aspectlex.base.errors import UserError

Mode = Literal["hard", "off"] | float
ONE_OBJECT = "c1"
LEAST_DOUBT = 0.3


class Requirement(NamedTuple):
    """Each aspect takes one of `objects`; or, if that is None, all take the same object."""

    aspects: tuple[int, ...]
    objects: frozenset[int] | None


Rule = Callable[[Document, int, list[int]], Iterator[Requirement]]
"""Takes a document, one of its sentences and that sentence's aspects."""

RULES: dict[str, Rule] = {}
DEFAULT_MODES: dict[str, Mode] = {ONE_OBJECT: "hard"}


def constraint(default: Mode) -> Callable[[Rule], Rule]:
    def declare(rule: Rule) -> Rule:
        RULES[rule.__name__], DEFAULT_MODES[rule.__name__] = rule, default
        return rule

    return declare


def modes(chosen: dict[str, Mode]) -> dict[str, Mode]:
    for name, mode in chosen.items():
        if name not in DEFAULT_MODES:
            raise UserError(f"unknown setting alignment.constraints.{name}: there are {', '.join(DEFAULT_MODES)}")
        if not isinstance(mode, str) and (mode <= 0 or name == ONE_OBJECT):
            raise UserError(f"setting alignment.constraints.{name}: {mode} is not a possible penalty")
    return DEFAULT_MODES | chosen


def _objects(document: Document, sentence: int) -> frozenset[int]:
    return frozenset(mention.object for mention in document.mentions_in.get(sentence, []))


def _among(aspects: list[int], *objects: int) -> Requirement:
    return Requirement(tuple(aspects), frozenset(objects))


@constraint(default=0.1)
def c2(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """The aspects of a sentence that names no object share one."""
    if len(aspects) > 1 and sentence not in document.mentions_in:
        yield Requirement(tuple(aspects), None)


@constraint(default=0.3)
def c3(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """The only aspect of a comparison belongs to one of its two sides."""
    if len(aspects) == 1 and (sides := document.sides(sentence)):
        yield _among(aspects, *sides)


@constraint(default="off")
def c4(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """The only aspect of a normal sentence belongs to its only object."""
    if (
        len(aspects) == 1
        and len(objects := _objects(document, sentence)) == 1
        and not document.comparative_words(sentence)
    ):
        yield _among(aspects, *objects)


def _continued(document: Document, sentence: int, aspects: list[int]) -> int | None:
    """The previous sentence, if this one has one aspect and no object, and both have a polarity."""
    if len(aspects) != 1 or sentence in document.mentions_in or not document.polarities[sentence]:
        return None
    previous = document.previous_sentence(sentence)
    return previous if previous is not None and document.polarities[previous] else None


@constraint(default="off")
def c5(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """A lone aspect keeps the object of a normal previous sentence of the same polarity."""
    previous = _continued(document, sentence, aspects)
    if previous is not None and document.polarities[previous] == document.polarities[sentence]:
        objects = _objects(document, previous)
        if len(objects) == len(document.aspects_in.get(previous, [])) == 1 and not document.comparative_words(previous):
            yield _among(aspects, *objects)


@constraint(default="off")
def c6(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """After a comparison, a lone aspect goes to its first side if the polarity holds, and else to its second."""
    previous = _continued(document, sentence, aspects)
    if previous is not None and (sides := document.sides(previous)):
        yield _among(aspects, sides[document.polarities[previous] != document.polarities[sentence]])


@constraint(default=0.1)
def owner(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """An aspect belongs to the object that the wording gives it to."""
    for aspect in aspects if sentence in document.mentions_in else []:
        span = document.aspects[aspect]
        if owners := [m.object for m in document.mentions_near(sentence, span[0]) if owns(document, m, span)]:
            yield _among([aspect], *owners)


@constraint(default=1.0)
def standard(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """A comparison is about its subject, not about what that is measured against."""
    measured_against = standards(document, sentence)
    for aspect in aspects if measured_against else []:
        start = document.aspects[aspect][0]
        # An object that is named twice has the part that it plays nearer to the aspect.
        far_to_near = sorted(document.mentions_near(sentence, start), key=lambda mention: -abs(mention.start - start))
        nearest = {mention.object: mention for mention in far_to_near}.values()
        close = [mention for mention in nearest if document.in_one_true_sentence(mention.start, start)]
        if barred := {mention.object for mention in close if mention in measured_against}:
            yield _among([aspect], *set(range(len(document.names))) - barred)


@constraint(default="hard")
def own_item(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """In a review, an aspect is the item's unless its wording leaves some doubt."""
    if document.own is not None and document.doubts is not None:
        yield _among([aspect for aspect in aspects if document.doubts[aspect] < LEAST_DOUBT], document.own)


@constraint(default=0.3)
def passage(document: Document, sentence: int, aspects: list[int]) -> Iterator[Requirement]:
    """In a review, an object holds until the wording turns to another: "I had a Nook. The screen was dim. It froze"."""
    for aspect in aspects:
        if document.continues is not None and document.continues[aspect]:
            yield Requirement((aspect - 1, aspect), None)
