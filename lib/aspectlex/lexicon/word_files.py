"""General word lists that users bring: MPQA, HowNet and plain lists."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from aspectlex.base.decoding import decode
from aspectlex.base.errors import UserError
from aspectlex.base.locations import read_bytes
from aspectlex.text.wordlists import SIGNS, general_words, words

_MPQA = re.compile(r"\bword1=(\S+).*\bpriorpolarity=(\S+)")
_LABELLED = re.compile(r"(.+?)[\t,; ]+(positive|negative|neutral|[-+]?[0-9.]*[0-9])(?:\t.*)?", re.IGNORECASE)
_SIDES = {1: re.compile(r"(?<![a-z])pos|正面|积极|褒"), -1: re.compile(r"(?<![a-z])neg|负面|消极|贬")}


def _entries(path: str) -> Iterator[tuple[str, float]]:
    try:
        text = decode(read_bytes(path), path)
    except OSError as error:
        raise UserError(f"cannot read the word list {path}: {error.strerror or error}") from error
    lines = [line.strip().lower() for line in text.splitlines() if line.strip() and line[0] not in ";#"]
    sides = [sign for sign, pattern in _SIDES.items() if pattern.search(Path(path).name.lower())]
    if len(sides) == 1:  # one side to a file, as HowNet has it, under a heading that gives the count
        yield from ((line, sides[0]) for line in lines if not line[-1].isdigit())
        return
    for number, line in enumerate(lines):
        if found := _MPQA.search(line) or _LABELLED.fullmatch(line):
            yield found[1], SIGNS.get(found[2], 0) if found[2].isalpha() else float(found[2])
        elif number:  # the first line may be a header
            raise UserError(
                f"{path}: {line!r} has no polarity. Write a word and `positive` or `negative` on each line, "
                "or put one of those in the file's name"
            )


def read_word_file(path: str | Path) -> dict[str, int]:
    """A word that the file lists on both sides is left out."""
    totals: Counter[str] = Counter()
    for word, score in _entries(str(path)):
        totals[word] += (score > 0) - (score < 0)
    return {word: 1 if total > 0 else -1 for word, total in totals.items() if total}


@cache
def wordnet_words() -> dict[str, int]:
    """Hu and Liu's list, as `scripts/grow_wordnet_list.py` grew it."""
    lines = (files("aspectlex.lexicon") / "wordnet_words.txt").read_text("utf-8").splitlines()
    sides = (line.split(":") for line in lines if not line.startswith("#"))
    return {word: SIGNS[side] for side, members in sides for word in sorted(words(members))}


def chosen_words(sources: Sequence[str], language: str) -> dict[str, int]:
    """The lists that `objective.word_lists` names, where a later one overrides an earlier."""
    signs: dict[str, int] = {}
    for source in sources:
        if source == "shipped":
            signs |= general_words(language)
        else:
            signs |= wordnet_words() if source == "wordnet" else read_word_file(source)
    return signs
