"""What the network is told of each character of a Chinese token."""

import rjieba

from aspectlex.text.tokens import UnitSpelling
from aspectlex.text.zh.script import HAN


def unit_spellings(piece: str, word: str) -> list[UnitSpelling]:
    if not HAN.search(piece) or piece.startswith("<"):
        kind = "letters" if word.isalpha() else "digits" if word[:1].isdigit() else "other"
        return [UnitSpelling(word, word, "", "·" + word[:1], ("#" + kind, "^" + word[:3], word[-3:] + "$", "=" + word))]
    tagged = rjieba.tag(word, False)
    tag, last = tagged[0][1] if len(tagged) == 1 else "?", len(piece) - 1
    spellings = []
    for place, character in enumerate(piece):
        edges = f"{place == 0:d}{place == last:d}"
        hints = tag + edges, f"{min(place, 3)}/{min(last, 4)}", character + edges, "$" + piece[-1]
        spellings.append(UnitSpelling(character.lower(), word, "", "·" + character, hints))
    return spellings
