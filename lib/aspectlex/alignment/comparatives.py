"""The words that make a sentence comparative. What follows one is the standard of the comparison."""

import re

_ENGLISH = [
    r"(?<!rather )(?<!other )than",
    r"compar(?:ed|es?|ing|ison|able) (?:\w+ ){0,3}?(?:to|with)",
    r"unlike|versus|vs\b\.?|beats?|out-?(?:perform|shine|class)\w*|surpass\w*|exceeds?|rivals|matches",
    r"(?:superior|inferior|similar|identical|equal|equivalent|close|closer) to",
    r"as \w+ (?:an? \w+ )?as|same (?:[\w-]+ ){0,3}?as|on (?:a )?par with|(?:just|exactly|much|more) like",
    r"(?:improve\w+|upgrade|step up|advantages?|edge|differ\w*) (?:\w+ )?(?:over|from|upon)",
    r"(?:cho+se|prefer\w*|recommend|pick\w*) (?:[\w-]+ ){1,3}?over|above|below|instead of",
]
_ALIKE = (
    "(?<!价)比|一样|一致|差不多|[相类近]似|相[同当近差仿]|接近|相像|差[别距异远]|[区分]别|不同|不分|媲美|齐名|同级|上下"
)
_IN_CLAUSE = "[^，。,！？；!?]"
_IN_SENTENCE = "[^。！？；!?]"
_CHINESE = [
    r"比不[上过了]|(?<![性占价好])[相对]?比(?![较例如喻赛，,。])[起于]?|相较于?|相[对当]于|不如|不及|不亚于|赶不?上",
    r"[超胜赛强]过|超越|完胜|[优好高低强弱输逊大小]于|吊打|秒杀|完爆|媲美|如同|(?<![比])较(?=[A-Za-z老前上同其])",
    rf"[和跟与](?={_IN_SENTENCE}{{1,50}}(?:{_ALIKE}))",
    rf"没有?(?={_IN_CLAUSE}{{1,14}}(?:那么|那样|这么|[好高大快强]|漂亮))",
]
_ENGLISH_WORD = re.compile(rf"\b(?i:{'|'.join(_ENGLISH)})\b")
_CHINESE_WORD = re.compile("|".join(_CHINESE))


def comparative_words(text: str, start: int, end: int) -> list[tuple[int, int]]:
    found = [match.span() for match in _ENGLISH_WORD.finditer(text, start, end)]
    return (
        found
        if text.isascii()
        else sorted(found + [match.span() for match in _CHINESE_WORD.finditer(text, start, end)])
    )
