"""Where a review refers to a product: by name, as "this one", or as "my old one"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.alignment.aliases import ORDINARY, SURE
from aspectlex.alignment.catalogue import NO_OBJECT, Catalogue, Object
from aspectlex.text.wordlists import words

_FORMER = "old|older|previous|former|other|prior"
_UNNAMED_OTHER = {
    "en": re.compile(rf"\b(?:(?:[Mm]y|[Oo]ur) (?:{_FORMER}) \w+|[Tt]he (?:{_FORMER}) one)\b"),
    "zh": re.compile(r"(?:以前|之前|原来|上次)(?:[买用]的|那)(?:那?[个款台部])?|旧的|上一[个款台部]|别家|其他家"),
}
_THIS = {"en": re.compile(r"\b[Tt]his(?: one)?\b"), "zh": re.compile(r"这[款个台部家]|本机")}
_INTRODUCING = words("my than old the a an from vs vs. unlike")
_SETTING_APART = words(_FORMER.replace("|", " ") + " original regular")
_SETTING_APART_ENDINGS = ("'s", "’s", "s'", "之前的", "以前的", "原来的", "旧", "旧的")
_CONTRASTING = words("than unlike vs vs. versus compared replace replaced sold owned")
_POINTERS = ("这款", "这个", "这台", "这部")
_FURTHER_MODEL = re.compile(r" ?(?:[A-Za-z]{1,4}-?\d{2,4}[A-Za-z]{0,2}|\d{1,4}[A-Za-z]?)(?![\w%\"-]|\.\d)", re.ASCII)
_OPENS_REMARK = re.compile(r"\s*:| that\b")
_LOOK_BACK = 30


class Reference(NamedTuple):
    start: int
    end: int
    object: Object | None
    """None is the review's own item."""


def _is_written_as_name(text: str, start: int, end: int, before: list[str], certainty: int) -> bool:
    parts = text[start:end].split()
    if certainty == SURE:
        return (
            len(parts) == 1 or len(parts[0]) > 2 or not parts[0].islower() or not parts[1].isdigit()
        )  # "a 10" is no A10
    capitalised, introduced = parts[0][0].isupper() and parts[-1][0].isupper(), before[-1] in _INTRODUCING
    if certainty == ORDINARY:
        return capitalised and (len(parts) > 1 or introduced)
    return introduced or (capitalised and not _OPENS_REMARK.match(text, end))


def _words_before(text: str, start: int) -> list[str]:
    return ["", "", "", *text[max(start - _LOOK_BACK, 0) : start].lower().split()][-3:]


def _is_own(text: str, start: int, end: int, alias: int, item_id: str | None, catalogue: Catalogue) -> bool:
    before, title = _words_before(text, start), catalogue.title(item_id)
    if item_id and (before[-1] == "this" or before[-2:] == ["this", "new"] or before[-1].endswith(_POINTERS)):
        return True
    if before[-1] in _SETTING_APART or (before[-1].endswith(_SETTING_APART_ENDINGS) and before[-1][:-2] != "it"):
        return False
    if title is None:  # any name may be this item's, unless the wording sets it apart
        return bool(item_id) and _CONTRASTING.isdisjoint(before) and not before[-1].endswith("比")
    if not catalogue.covers(alias, item_id, text[start:end]):
        return False
    # The item's brand before a model that the catalogue lacks is another product.
    model = _FURTHER_MODEL.match(text, end)
    return not model or catalogue.target(alias) == catalogue.item(item_id) or model[0].strip().lower() in title


def _named(
    text: str, matches: list[tuple[int, int, int]], item_id: str | None, catalogue: Catalogue
) -> list[Reference]:
    found: list[Reference] = []
    for start, end, alias in matches:
        if found and start - found[-1].end <= 1 and not text[found[-1].end : start].strip(" "):  # "Nikon", then "L820"
            start = found.pop().start
        elif not _is_written_as_name(text, start, end, _words_before(text, start), catalogue.certainty[alias]):
            continue
        if _is_own(text, start, end, alias, item_id, catalogue):
            found.append(Reference(start, end, None))
        else:
            model, target = _FURTHER_MODEL.match(text, end), catalogue.target(alias)
            found.append(
                Reference(
                    start, model.end() if model else end, NO_OBJECT if target == catalogue.item(item_id) else target
                )
            )
    if item_id and catalogue.title(item_id) is None:
        apart = {text[start:end].lower(): named for start, end, named in found if named}
        found = [Reference(start, end, apart.get(text[start:end].lower())) for start, end, _ in found]
    return found


def references(
    texts: Sequence[str], item_ids: Sequence[str | None], language: str, catalogue: Catalogue
) -> list[list[Reference]]:
    """In text order. A review that refers to no other product gets none, since it has nothing to align."""
    pattern = _UNNAMED_OTHER[language]
    results: list[list[Reference]] = []
    # Arrow's automaton passes over the many texts with no match far faster than `re` does.
    has_unnamed = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern.pattern).to_pylist()
    for text, item_id, matches, search in zip(texts, item_ids, catalogue.index.find(texts), has_unnamed, strict=True):
        found = _named(text, matches, item_id, catalogue) if matches else []
        if not search and all(reference.object is None for reference in found):
            results.append([])
            continue
        for pointers, named in (
            (pattern.finditer(text) if search else (), NO_OBJECT),
            (_THIS[language].finditer(text), None),
        ):
            taken = {place for reference in found for place in range(reference.start, reference.end)}
            found += [Reference(*p.span(), named) for p in pointers if taken.isdisjoint(range(p.start(), p.end() + 2))]
        results.append(sorted(found, key=lambda reference: reference.start))
    return results
