"""How an English label is brought to the lexicon's spelling."""

import re

from aspectlex.text.en import grammar

_REACH = 25
_SHIFTER = re.compile(rf"(?:\b(?:{'|'.join(sorted(grammar.NEGATORS))}|too|could|should|wish)|n['’]t)\b")
_DEGREE = re.compile(rf"\A(?:(?:{'|'.join(sorted(grammar.DEGREE))}) )+(?=.)")


def is_shifted(before: str, opinion: str) -> bool:
    return bool(_SHIFTER.search(before[-_REACH:] + opinion))


def bare_opinion(opinion: str) -> str:
    opinion = _DEGREE.sub("", opinion)
    return (grammar.ATTITUDE_VERBS | grammar.EVENT_VERBS).get(opinion, opinion)
