"""How English points at products and compares them."""

import re

from aspectlex.text.en.product_names import TITLES, survey_names
from aspectlex.text.product_wording import Clue, ProductWording, phrases

_FORMER = "old, older, previous, former, prior, earlier"
_PEOPLE = "wife, husband, son, daughter, friend, sister, brother, mom, dad, mother, father"
_CLUES = {
    Clue.THIS: phrases("this, these", ", one, ones, new") + phrases("here, mine"),
    Clue.FORMER: [
        *phrases("my, our, his, her", f"{_FORMER}, other, last, original, regular, usual, existing"),
        *phrases(
            "the, an, a", f"{_FORMER}, other, last, original, different", "one, ones, model, models, version, versions"
        ),
        *phrases("other, another, different, cheaper", "brand, brands, product, products, company, companies"),
        *phrases("predecessor, competitor, competitors, competition, elsewhere, that one"),
    ],
    Clue.OTHERS: phrases("""other, others, another, different, similar, alternative, alternatives, out there, else,
        on the market, traditional, conventional, ordinary, those, next door, across the street, down the street"""),
    Clue.APART: phrases(f"{_FORMER}, original, regular, my current") + phrases(_PEOPLE, "s"),
    Clue.EARLIER: [
        *phrases("I, we, ve, have, I also, we also", "had, owned, tried, used, seen"),
        *phrases("I, we, also, still", "have a, have an, own"),
        *phrases("""used to, previously, before, in the past, was using, been using, replace, replaces, replaced,
            replacing, upgraded from, upgrade from, switched from, coming from, sold my, had a, had an, fan of"""),
    ],
    Clue.THAN: phrases("compared, compare, comparing, comparison", "to, with")
    + phrases("than, better then, unlike, versus, vs, beats, superior to, instead of, as good as"),
    Clue.INSTEAD: [
        *phrases("stick, sticking, stay, staying, go, went, going, switch, switched, switching", "to, with, for"),
        *phrases("instead, rather, prefer, preferred, better off, should have, ended up, back to, there are, suggest"),
    ],
    Clue.TURN: phrases("but, however, now, so, whereas, while, although, until, anyway, overall"),
    Clue.PRONOUN: phrases("it, its, they, them, their, which"),
}

_COMPARATIVES = [
    r"(?<!rather )(?<!other )than",
    r"compar(?:ed|es?|ing|ison|able) (?:\w+ ){0,3}?(?:to|with)",
    r"unlike|versus|vs\b\.?|beats?|out-?(?:perform|shine|class)\w*|surpass\w*|exceeds?|rivals|matches",
    r"(?:superior|inferior|similar|identical|equal|equivalent|close|closer) to",
    r"as \w+ (?:an? \w+ )?as|same (?:[\w-]+ ){0,3}?as|on (?:a )?par with|(?:just|exactly|much|more) like",
    r"(?:improve\w+|upgrade|step up|advantages?|edge|differ\w*) (?:\w+ )?(?:over|from|upon)",
    r"(?:cho+se|prefer\w*|recommend|pick\w*) (?:[\w-]+ ){1,3}?over|above|below|instead of",
    r"(?:better|worse|faster|cheaper) then",
]
_DETERMINERS = (
    r"(?:(?:the|a|an|my|our|his|her|this|that|your|any|most|other|some|old|new|previous|original|first|\w+'s)\s+){0,3}"
)

WORDING = ProductWording(
    clues=_CLUES,
    not_clues=phrases("year, years, yr, month, months", "old")
    + phrases("other than, the other day, the other hand, each other, so far"),
    determiners=phrases("the, a, an, my, our, any"),
    before_shops=phrases("from, on, through, thru, via"),
    survey_names=survey_names,
    titles=TITLES,
    comparative=re.compile(rf"\b(?:{'|'.join(_COMPARATIVES)})\b", re.IGNORECASE),
    to_standard=re.compile(
        rf"\s*(?:(?:that|those|the one) )?(?:(?:on|of|in|with) )?{_DETERMINERS}(?:[A-Z]\w* ){{0,2}}|[^,.;a-z]{{0,8}}"
    ),
    standard_precedes_opinion=False,
    listed=re.compile(rf",?\s*(?:and|or|/)\s*{_DETERMINERS}|,\s*"),
    peers=re.compile(r"(?:most|many|any|all|other|previous|earlier|its) ", re.IGNORECASE),
    after_peers=None,
    owner_to_aspect=re.compile(r"['’]s?\s+(?:[\w-]+\s+){0,2}|\s?"),
    aspect_to_owner=re.compile(rf"\s+(?:of|on|in|from)\s+{_DETERMINERS}(?:[A-Z]\w* )?"),
    characters_per_step=3.0,
)
