"""Where a review refers to a product: by name, as "this one", or as "my old one"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from aspectlex.alignment.catalogue import NO_OBJECT, Catalogue, Object

_FORMER = r"(?:old|older|previous|former|other|prior)"
_UNNAMED_OTHER = {
    "en": re.compile(rf"(?:[Mm]y|[Oo]ur|[Tt]he(?= \w+ one)) {_FORMER} (?:[A-Z]\w+|[a-z]+)\b"),
    "zh": re.compile(r"(?:以前|之前|原来|上次)(?:[买用]的|的|那)(?:那?[个款台部])?|旧的|上一[个款台部]|别家|其他家"),
}
_MARKED_OTHER = re.compile(
    rf"(?:\b(?:{_FORMER}|original|regular|\w+['’]s)\s+|(?:之前|以前|原来|旧|老)的?)\Z", re.IGNORECASE
)
_CONTRASTED = re.compile(
    r"(?:\b(?:than|unlike|vs\.?|versus|compared (?:to|with)|from|replaced?|sold|had|owned|also have)\s+(?:\w+\s+)?|比|换掉)\Z",
    re.IGNORECASE,
)
_THIS_BEFORE = re.compile(r"(?:\bthis (?:\w+ )?|这[款个台部])\Z", re.IGNORECASE)
_FURTHER_MODEL = re.compile(r" ?(?:[A-Za-z]{1,4}-?\d{2,4}[A-Za-z]{0,2}|\d{1,4}[A-Za-z]?)(?![\w.%\"-])", re.ASCII)
_STARTS_SENTENCE = re.compile(r"(?:\A|[.!?\n])\s*\Z")
_THIS = {"en": re.compile(r"[Tt]his(?: one\b|\b)"), "zh": re.compile(r"这[款个台部家]|本机")}
_LOOK_BACK = 30


class Reference(NamedTuple):
    start: int
    end: int
    object: Object | None
    """None is the review's own item."""


def _named(
    text: str, matches: list[tuple[int, int, int]], item_id: str | None, catalogue: Catalogue
) -> list[Reference]:
    found: list[Reference] = []
    own_is_named = catalogue.item(item_id).name is not None
    for start, end, alias in matches:
        earliest = max(start - _LOOK_BACK, 0)
        if catalogue.needs_capital[alias]:
            name = text[start:end]
            lone_opener = " " not in name and _STARTS_SENTENCE.search(text, earliest, start)
            if lone_opener or not (name[0].isupper() and name.split()[-1][0].isupper()):
                continue
        if found and start - found[-1].end <= 1 and text[found[-1].end : start] in ("", " "):  # "Nikon" then "L820"
            start = found.pop().start
            earliest = max(start - _LOOK_BACK, 0)
        target = catalogue.target(alias)
        if _THIS_BEFORE.search(text, earliest, start) and item_id:
            is_own = True
        elif _MARKED_OTHER.search(text, earliest, start):
            is_own = False
        elif catalogue.covers(alias, item_id):
            # A brand before a model that the catalogue lacks is another product.
            is_own = target == catalogue.item(item_id) or not (model := _FURTHER_MODEL.match(text, end))
            if not is_own and model:
                is_own = model[0].strip().lower() in (catalogue.item(item_id).name or "").lower()
        else:
            # Any name may be that of an item that has none in the catalogue, unless the wording sets it apart.
            is_own = bool(item_id) and not own_is_named and not _CONTRASTED.search(text, earliest, start)
        found.append(
            Reference(start, end, None if is_own else NO_OBJECT if target == catalogue.item(item_id) else target)
        )
    if item_id and not own_is_named:
        apart = {(text[r.start : r.end].lower()): r.object for r in found if r.object}
        found = [r._replace(object=apart.get(text[r.start : r.end].lower())) for r in found]
    return found


def references(
    texts: Sequence[str], item_ids: Sequence[str | None], language: str, catalogue: Catalogue
) -> list[list[Reference]]:
    """In text order. A review that refers to no other product gets none, since it has nothing to align."""
    results = []
    for text, item_id, matches in zip(texts, item_ids, catalogue.index.find(texts), strict=True):
        found = _named(text, matches, item_id, catalogue) if matches else []
        unnamed = [Reference(*match.span(), NO_OBJECT) for match in _UNNAMED_OTHER[language].finditer(text)]
        if not unnamed and all(reference.object is None for reference in found):
            results.append([])
            continue
        for pointers in (unnamed, [Reference(*match.span(), None) for match in _THIS[language].finditer(text)]):
            taken = {place for reference in found for place in range(reference.start - 1, reference.end)}
            found += [pointer for pointer in pointers if taken.isdisjoint(range(pointer.start, pointer.end + 1))]
        results.append(sorted(found, key=lambda reference: reference.start))
    return results
