"""Grow Hu and Liu's opinion word list from seed adjectives, through WordNet's synonyms and antonyms.

    python scripts/grow_wordnet_list.py [WORDNET_FOLDER]

The folder is that of Debian's `wordnet-base` by default. A word takes the side of its synonyms and the other side
from its antonyms. Only a word's commonest sense is followed, since rarer ones ("bad" for "excellent") cross sides.
"""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "lib" / "aspectlex" / "lexicon" / "wordnet_words.txt"
SEEDS = {
    1: "great fantastic nice delicious good excellent wonderful beautiful "
    "pleasant reliable friendly comfortable useful easy perfect",
    -1: "bad dull terrible poor awful ugly unpleasant unreliable "
    "rude useless difficult defective annoying dirty disappointing",
}
ROUNDS = 4
HEADER = """\
# Written by scripts/grow_wordnet_list.py from 30 model-labelled seeds.
# WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved. See NOTICE.
"""


def related_words(folder: Path) -> dict[str, list[tuple[str, int]]]:
    """For each adjective, its synonyms and similar words (+1) and its antonyms (−1)."""
    members, pointers = {}, {}
    for line in (folder / "data.adj").read_text().splitlines():
        if not line.startswith(" "):
            synset, _, _, count, *rest = line.split(" | ")[0].split()
            members[synset] = [re.sub(r"\(.*", "", word).lower() for word in rest[: 2 * int(count, 16) : 2]]
            pointers[synset] = re.findall(r"([!&]) (\d{8}) [as]", line)
    index = [line.split() for line in (folder / "index.adj").read_text().splitlines() if not line.startswith(" ")]
    commonest = {fields[0]: fields[-int(fields[2])] for fields in index if fields[0].isalpha()}
    return {
        word: [
            (other, -1 if symbol == "!" else 1)
            for symbol, target in [("=", synset), *pointers[synset]]
            for other in members[target]
            if commonest.get(other) == target
        ]
        for word, synset in commonest.items()
    }


def main() -> None:
    related = related_words(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet"))
    signs = {word: sign for sign, words in SEEDS.items() for word in words.split()}
    for _ in range(ROUNDS):
        votes: Counter[str] = Counter()
        for word, sign in signs.items():
            for other, relation in related.get(word, []):
                votes[other] += sign * relation
        signs = {word: 1 if vote > 0 else -1 for word, vote in votes.items() if vote} | signs
    lines = [
        f"{side}: {line}\n"
        for side, sign in (("positive", 1), ("negative", -1))
        for line in textwrap.wrap(" ".join(sorted(word for word in signs if signs[word] == sign)), 108)
    ]
    TARGET.write_text(HEADER + "".join(lines))
    print(Counter(signs.values()))


if __name__ == "__main__":
    main()
