"""English function words and inflection."""

import re
from functools import lru_cache

from aspectlex.text.candidates import Cue, Mark
from aspectlex.text.wordlists import neutral_words, shipped_lists, words

NEGATORS = words("not no never hardly barely scarcely neither nor nothing none without rarely seldom nowhere")
MARKED_WORDS = {
    Mark.AND: words("and also plus"),
    Mark.BUT: words("but however although though yet whereas except unfortunately"),
    Mark.NEGATOR: NEGATORS,
}

DEGREE = words("""
    very really so super extremely pretty quite absolutely incredibly amazingly surprisingly fairly totally truly
    especially exceptionally remarkably ridiculously insanely unbelievably terribly awfully highly more most less much
    relatively reasonably perfectly way too rather somewhat slightly overly kinda bit little tad real damn""")
MILDLY_AGAINST = words("bit little tad slightly somewhat kinda overly excessively annoyingly painfully unacceptably")
CUE_WORDS = {
    Cue.EXCESS: words("too overly excessively"),
    Cue.MILDLY_AGAINST: MILDLY_AGAINST,
    Cue.ENOUGH: words("enough"),
    Cue.MORE: words("more less better worse"),
    Cue.STANDARD_AFTER: words("than"),
}
APPROVING = words("perfectly pleasantly nicely wonderfully delightfully beautifully deliciously refreshingly plenty")
MANNERS = words("quickly slowly fast easily quick slow long great fine good better best awesome amazing perfect")
ONLY_BEFORE_ADJECTIVES = words("very extremely quite incredibly")
NOT_NEGATING = words("only just merely to")  # after "not"
BE = words("be is are was were been being am 's ai")
HAVE = words("have has had having")
DO = words("do does did")
LINKING_VERBS = BE | words("""
    seem seems seemed look looks looked feel feels felt taste tastes tasted sound sounds sounded smell smells smelled
    appear appears appeared become becomes became get gets got getting stay stays stayed remain remains remained""")
BELIEVING = words("think thought believe say said call find found consider feel felt")
WISHING = words("needs wish wished wishing hoped hoping expected expecting")
SUPPOSING = words("if unless whether want wanted wants wanting need needed hope hopefully maybe supposed")
LACKING = words("lack lacks lacked lacking missing")
ABUNDANCE = words("plenty lots tons loads")
URGING = words("try get order")
REPLACING = words("replace replaced")
STOPPING = words("stop stops stopped quit quits ceased")
PRODUCT_PRONOUNS = words("it this they these everything")

# Adjectives that count, order or point, and so judge nothing.
NON_OPINIONS = words("""
    other same own first second third fourth last next previous many few several more most less least much such only
    whole entire various certain particular able sure due likely actual overall main total additional further former
    latter following current usual else enough all both either half past prior recent single specific general similar
    used made done gone going supposed said called served ordered given taken told based located included""")

# Nouns that stand for no part of anything: times, amounts, the writer's company, and the review itself.
NON_FEATURES = words("""
    thing stuff something anything nothing everything everyone everybody anyone someone nobody one ones way time day
    week month year hour minute second moment night today yesterday tomorrow morning afternoon evening weekend lot bit
    kind sort couple ton rest part reason idea fact point matter question answer news luck chance deal review reviewer
    star opinion thought impression note pro con friend wife husband boyfriend girlfriend family mom dad mother father
    son daughter kid child sister brother parent fan lover person folk world life other plenty sense job end example
    surprise i u etc half bunch word mind god try visit trip % side need everytime user
    buyer customer consumer guy opportunity intention lack effort period feeling expectation rating""")
# These give way to the noun on the other side of "is".
SHELL_NOUNS = words("thing part feature point aspect reason choice option addition touch")

_IRREGULAR_PLURALS = {
    "men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth", "mice": "mouse",
    "knives": "knife", "leaves": "leaf", "halves": "half", "shelves": "shelf", "loaves": "loaf", "lives": "life",
    "lenses": "lens", "buses": "bus", "menus": "menu", "series": "series", "news": "news", "lens": "lens",
    "shoes": "shoe", "toes": "toe", "headaches": "headache", "quiches": "quiche", "niches": "niche",
}  # fmt: skip
_ENDS_IN_IE = re.compile(r"(?:^.|cook|mov|brown|smooth|vegg|calor|self|hood|food|good|freeb|newb|hoag|zomb|boot)ies$")
_IRREGULAR_VERBS = {"break": "broke", "freeze": "froze", "stink": "stank", "shine": "shone", "fall": "fell"}
_IRREGULAR_VERBS |= {"feel": "felt", "wear": "wore", "give": "gave", "die": "dying"}


@lru_cache(maxsize=50_000)
def singular(plural: str) -> str:
    if plural in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[plural]
    if len(plural) < 4 or not plural.endswith("s") or plural.endswith(("ss", "us", "is")):
        return plural
    if plural.endswith("ies") and not _ENDS_IN_IE.search(plural):
        return plural[:-3] + "y"
    return plural[:-2] if plural.endswith(("ches", "shes", "xes", "sses", "oes")) else plural[:-1]


def plain_forms(adjective: str) -> list[str]:
    """What it may be the comparative or superlative of."""
    stem = re.sub(r"(?:er|est)$", "", adjective)
    if stem == adjective or len(stem) < 3:
        return []
    return [stem + "e", stem, stem[:-1] + "y" if stem.endswith("i") else stem[:-1] if stem[-1] == stem[-2] else stem]


def inflections(verb: str) -> set[str]:
    """Every regular form, with some that are no words and so never match."""
    stems = [verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"]
    forms = {stem + ending for stem in stems for ending in ("ed", "es", "ing")}
    return forms | {verb, verb + "s", _IRREGULAR_VERBS.get(verb, verb)}


SENSES = {form: verb for verb in words("look feel taste sound smell") for form in inflections(verb)}
PLAIN_VERBS = LINKING_VERBS | HAVE | DO | words("go goes went come comes came know knew")


def _by_form(word_class: str) -> dict[str, str]:
    entries = (entry.partition(" ") for entry in shipped_lists("en")[word_class])
    return {form + gap + rest: verb + gap + rest for verb, gap, rest in entries for form in inflections(verb)}


ATTITUDE_VERBS = _by_form("attitude_verbs")
EVENT_VERBS = _by_form("event_verbs")
ADJECTIVES = shipped_lists("en")["adjectives"]
OPINION_ADJECTIVES = {word for word, sign in ADJECTIVES.items() if sign} | neutral_words("en")
OPINION_ADVERBS = shipped_lists("en")["adverbs"]
OPINION_NOUNS = shipped_lists("en")["nouns"]
IDIOMS = [tuple(entry.split()) for entry in ADJECTIVES if " " in entry]
