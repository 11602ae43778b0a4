"""Traditional to Simplified script, character by character, so that offsets hold."""

import re
from functools import cache

import opencc

HAN = re.compile(r"[\u3400-\u9fff]")


@cache
def _table() -> dict[int, int]:
    characters = [chr(code) for code in range(0x4E00, 0xA000)]
    converted = opencc.OpenCC("t2s").convert("\n".join(characters)).split("\n")
    return {ord(old): ord(new) for old, new in zip(characters, converted, strict=True) if old != new and len(new) == 1}


def simplified(text: str) -> str:
    return text.translate(_table())
