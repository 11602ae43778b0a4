"""The forms in which the lexicon lists English features and opinions."""

import re

from aspectlex.text.en import grammar as g
from aspectlex.text.wordlists import words

_NUMBER = (
    r"(?:[$£€] )?(?:[0-9][0-9.,:/]*|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty"
    r"|forty|fifty|sixty|ninety|hundred)"
)
_HEDGE = r"(?:(?:for|over|about|almost|nearly|around|just|only|like|good|more than|less than|at least|up to) )*"
_MANY = rf"(?:(?:{_NUMBER}|an?|half|few|couple|of|several|many|to|or|and|-|\+) )*"
_DURATION = re.compile(rf"(?<!\S){_HEDGE}{_MANY}(?:hour|hr|minute|min|second|sec|day|week|month|year|yr)s?(?!\S)")
_AMOUNT = re.compile(r"(?<!\S)(?:[$£€] )?[0-9][0-9.,:]*(?!\S| stars?| /| out of)")
_ELONGATED = re.compile(r"([a-z])\1{2,}")
_EMPTY = words("a an the my our your his her their its me us you him them it 's")
_LEADING = g.BE | words("please pls plz kindly very really so too extremely absolutely totally quite highly and")

# Verbs that begin an opinion told as an event. A participle on its own is left alone: "dated", "packed".
_VERBS = words("""
    accept add allow answer apologize arrive ask beat bend block break bring burn buy call cancel care cause change
    charge check clean close come connect contact continue cost cover crash cut deliver die do drain drive drop end
    exceed expect explain fail fall feel fill find fit fix force forget freeze get give go hang have hear help hit
    hold hurt ignore improve install keep know lack last leak learn leave let lie load lock log look lose make meet
    melt miss move need offer open order pay peel pick play provide pull put quit reach receive recognize refund
    refuse remove replace reply require resolve respond restart return rip ruin run save say see send serve set shut
    show shrink sit slip slow smell snap solve sound spend stand start stay steal stick stop suit support take taste
    tear tell throw treat try turn understand update use wait want waste wear work""")
_IRREGULAR = {
    "bend": "bent", "break": "broke", "bring": "brought", "buy": "bought", "come": "came", "do": "did done",
    "drive": "drove", "fall": "fell fallen", "find": "found", "forget": "forgot", "get": "got", "give": "gave given",
    "go": "went gone", "hang": "hung", "have": "has had", "hear": "heard", "hold": "held", "keep": "kept",
    "know": "knew", "leave": "left", "lose": "lost", "make": "made", "meet": "met", "pay": "paid", "run": "ran",
    "say": "said", "see": "saw", "send": "sent", "shrink": "shrank", "sit": "sat", "spend": "spent", "stand": "stood",
    "steal": "stole", "take": "took taken", "tear": "tore", "tell": "told", "throw": "threw", "wear": "wore",
}  # fmt: skip
_VERB_OF = {form: verb for verb in sorted(_VERBS) for form in g.inflections(verb)}
_VERB_OF |= {form: verb for verb, forms in _IRREGULAR.items() for form in forms.split()}
_VERB_OF |= {form: verb for form, verb in (g.ATTITUDE_VERBS | g.EVENT_VERBS).items() if " " not in form}


def _joined(tokens: list[str]) -> str:
    return " ".join(tokens).replace(" - ", "-").strip()


def _unstretched(word: str) -> str:
    """ "goooood" is "good", and "loooove" is "love"."""
    doubled = _ELONGATED.sub(r"\1\1", word)
    return word if doubled == word else doubled if doubled in g.ADJECTIVES else _ELONGATED.sub(r"\1", word)


def feature_form(tokens: list[str]) -> str:
    return _joined([*tokens[:-1], g.singular(tokens[-1])])


def opinion_form(tokens: list[str]) -> str:
    """ "waited 50 minutes" and "waiting for over an hour" are both "wait (time)"."""
    phrase = _AMOUNT.sub("(number)", _DURATION.sub("(time)", " ".join(tokens))) if len(tokens) > 1 else tokens[0]
    kept = [_unstretched(word) for word in _joined([phrase]).split() if word not in _EMPTY]
    while len(kept) > 1 and kept[0] in _LEADING and kept[1] not in ("much", "many"):
        kept.pop(0)
    if not kept:
        return _joined(tokens)
    first, *rest = kept
    if first in _VERB_OF and (first not in g.ADJECTIVES or (rest and first not in g.OPINION_ADJECTIVES)):
        first = _VERB_OF[first]
    elif not rest and g.singular(first) in g.OPINION_NOUNS:
        first = g.singular(first)
    return " ".join([first, *rest])
