"""The wordings that are in a review but not of it, from each language's `boilerplate.toml`.

All languages' are used together, since a review's language is told only after they are gone. Each pattern is read by
Python and by RE2, which picks out the few reviews that need a closer look.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.text.languages import LANGUAGES
from aspectlex.text.wordlists import words

_OPENS_SENTENCE = r"(?:^|(?<=[\n.!?…。！？>|])|(?<=  ))[ \t]{0,4}"
_NOT_IN_A_WORD = r"(?:(?<![A-Za-z])|(?-i:(?<=[a-z])(?=[A-Z][a-z])))"
_PAUSE = r"[\s.!?,;:…。！？，；：、~*_/()（）\[\]【】\"'-]"
_LEAST_SCREENED = 50
"""RE2 compiles its pattern anew for each batch, which a few reviews do not repay."""


@cache
def _patterns() -> dict[str, Any]:
    folder = files("aspectlex.text")
    return {code: tomllib.loads((folder / code / "boilerplate.toml").read_text("utf-8")) for code in LANGUAGES}


@cache
def listed_words(code: str, kind: str) -> frozenset[str]:
    return words(_patterns()[code]["words"][kind])


def _any(*kinds: str) -> str:
    return (
        f"(?:{'|'.join(pattern for language in _patterns().values() for kind in kinds for pattern in language[kind])})"
    )


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


class Boilerplate:
    def __init__(self) -> None:
        self.nothing = _compiled(r"[\s\u200b.!?,…。！？，、*_/-]*+")
        self.placeholder = _compiled(rf"{_PAUSE}*+{_any('placeholders')}{_PAUSE}*+")
        self.none_on_this_side = _compiled(rf"{_PAUSE}*+{_any('placeholders', 'none_on_this_side')}{_PAUSE}*+")
        self.notice = _compiled(rf"\[?{_any('notices')}[.!,。！，]?\]?")
        self.ending = _compiled(rf"(?<=[\n.!?…。！？>])[ \t]*+{_any('endings')}{_PAUSE}*+$")
        self.translation = _compiled(rf"[(（\[]{_any('translation')}[)）\]]|{_any('translation')}[.:]? *(?=\n|$)")
        self.original = _compiled(rf"[(（\[]{_any('original')}[)）\]]")
        when = r"(?: ?[(,] ?[^\n():]{1,30}\)?| (?:on )?[^\n:.]{0,20}(?:ago|\d{4}))?"
        self.reply = _compiled(
            rf"(?:{_OPENS_SENTENCE}|(?<=[^\x00-\x7f])\s?|(?<= )(?=(?-i:[A-Z]))|(?=[\[【]))[\[【]?{_any('replies')}"
            rf"(?:{when} ?(?:[:：\]】\n]|[-–—] )| [^\n:.]{{1,20}} ago)"
        )
        self.replier_says, self.writer_says = _compiled(_any("replier_says")), _compiled(_any("writer_says"))
        sides = rf"(?:(?P<pros>{_any('pros')})|(?P<cons>{_any('cons')})|{_any('neither')})"
        close = r"\*{0,2} ?[:：](?![()D])\*{0,2}|[\]】][:：]?| ?[-–—]+ |[ \t]*(?=\r?\n|<br)"
        self.heading = _compiled(rf"{_NOT_IN_A_WORD}[\[【*]{{0,2}}{sides}(?P<close>{close})")
        self.ordinary_word = _compiled(_any("ordinary_words"))
        self.opens_sentence = _compiled(r"(?:^|[\n.!?…。！？>;；|]|  )[\s*#•-]*$")
        self.closing_remark = _compiled(rf"(?<=\S)[ \t]*\n\s*\n|{_OPENS_SENTENCE}{_any('summing_up')}")


@cache
def boilerplate() -> Boilerplate:
    return Boilerplate()


@cache
def _screen() -> str:
    """It matches wherever a pattern of `Boilerplate` could change a review that has no side."""
    return "|".join([
        rf"(?m:^{_PAUSE}*{_any('placeholders')}?{_PAUSE}*$\z|\A{_PAUSE}*{_any('placeholders')}?{_PAUSE}*$)",
        _any("notices", "translation", "replies"),
        rf"{_any('endings')}{_PAUSE}*(?m:$)",
        rf"{_any('pros', 'cons')}\*{{0,2}}[ \t]*(?:[:：\]】\r\n<–—-])",
    ])  # fmt: skip


def may_have_boilerplate(documents: Sequence[str]) -> list[bool]:
    if len(documents) < _LEAST_SCREENED:
        return [True] * len(documents)
    return pc.match_substring_regex(pa.array(documents, pa.large_string()), _screen(), ignore_case=True).to_pylist()
