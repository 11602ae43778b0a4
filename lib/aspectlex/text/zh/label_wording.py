"""How a Chinese label is brought to the lexicon's spelling."""

import re

from aspectlex.text.zh import grammar

_REACH = 2
_SHIFTER = re.compile("不(?!错)|没|太|过于|有点")
_DEGREE_WORDS = (word for word, word_class in grammar.CLASS_OF_WORD.items() if word_class == grammar.DEGREE)
_TRIMMINGS = re.compile(rf"\A(?:{'|'.join(sorted(_DEGREE_WORDS, key=len, reverse=True))})+(?=.)|(?<=.)[的了]\Z")


def is_shifted(before: str, opinion: str) -> bool:
    return bool(_SHIFTER.search(before[-_REACH:] + opinion))


def bare_opinion(opinion: str) -> str:
    return opinion if opinion in grammar.CLASS_OF_WORD else _TRIMMINGS.sub("", opinion)
