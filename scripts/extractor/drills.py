"""Short sentences for the teacher to label, on the words whose polarity depends on the feature.

In running text a student can guess "high" from the words around it, and so learns too little of what it means for each
feature. Here it has nothing else to go by.
"""

import random
from collections import Counter
from collections.abc import Sequence

from aspectlex.text.candidates import OVERALL
from aspectlex.text.extractor.analyser import NetworkAnalyser
from aspectlex.text.wordlists import open_words

FRAMES = {
    "en": ["The {0} is {1}.", "the {0} was very {1}", "{1} {0}", "Its {0} is quite {1}.", "It has a {1} {0}."],
    "zh": ["{0}很{1}", "{0}{1}", "{0}比较{1}。", "这个{0}挺{1}的", "{0}非常{1}"],
}
_MOST_PAIRS, _MOST_FRAMES = 3000, 4
_BATCH = 3000


def drills(analyser: NetworkAnalyser, language: str, passages: Sequence[str]) -> list[str]:
    """For the commonest such pairs that the analyser finds in the passages; the commoner, the more frames."""
    pairs: Counter[tuple[str, str]] = Counter()
    for start in range(0, len(passages), _BATCH):
        found = analyser(passages[start : start + _BATCH]).candidates
        pairs.update(
            p
            for p in zip(found.features, found.opinions, strict=True)
            if p[0] != OVERALL and p[1] in open_words(language)
        )
    chance = random.Random(0)
    return [
        frame.format(*pair)
        for pair, count in pairs.most_common(_MOST_PAIRS)
        for frame in chance.sample(FRAMES[language], min(1 + count // 3, _MOST_FRAMES))
    ]
