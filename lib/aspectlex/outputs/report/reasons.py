"""A lexicon entry's evidence, in words."""

# For each part of the evidence: what it means if it is positive, and if it is negative.
MEANINGS = {
    "reviews": ("The reviews that say it are mostly favourable", "The reviews that say it are mostly unfavourable"),
    "word_list": ("The general word list calls the word good", "The general word list calls the word bad"),
    "conjunctions": (
        "It is joined to praise by “and”, or set against complaints by “but”",
        "It is joined to complaints by “and”, or set against praise by “but”",
    ),
    "nearness": ("It stands near praise", "It stands near complaints"),
    "clauses": ("The clauses around it read as praise", "The clauses around it read as complaints"),
    "network": ("Its mentions read as praise to the network", "Its mentions read as complaints to the network"),
    "cues": ("People want more of it: “… enough”, “nice and …”", "People want less of it: “too …”, “a bit …”"),
    "shared_opinion": ("The word is mostly good for other features", "The word is mostly bad for other features"),
    "other_domains": ("It is good in larger domains", "It is bad in larger domains"),
    "overrides": ("An analyst fixed it", "An analyst fixed it"),
    "centring": ("A correction for this corpus's lean to complaints", "A correction for this corpus's lean to praise"),
}
_LEAST_SHARE = 0.02


def main_parts(evidence: dict[str, float | None]) -> list[tuple[str, float]]:
    """The parts that matter, the largest first."""
    parts = [(name, round(share, 2)) for name, share in evidence.items() if share and abs(share) >= _LEAST_SHARE]
    return sorted(parts, key=lambda part: -abs(part[1]))


def reasons(evidence: dict[str, float | None]) -> list[tuple[float, str]]:
    return [(share, MEANINGS[name][share < 0]) for name, share in main_parts(evidence)]
