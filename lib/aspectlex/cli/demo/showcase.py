"""A few lines that show what a run learnt."""

from collections import defaultdict
from collections.abc import Iterator

from aspectlex.store.runs import Run

_SHOWN = 4


def highlights(run: Run) -> Iterator[str]:
    features: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in run.table("lexicon").sort_by([("count", "descending"), ("feature", "ascending")]).to_pylist():
        features[entry["opinion"]][entry["polarity"]].append(entry["feature"])
    yield "\nWords whose polarity depends on the feature:"
    for opinion, sides in sorted(features.items()):
        if sides["positive"] and sides["negative"]:
            good, bad = (", ".join(sides[side][:2]) for side in ("positive", "negative"))
            yield f"  {opinion}: good for {good}; bad for {bad}"

    mentions = run.table("mentions").sort_by("sentence").to_pylist()
    elsewhere = {m["sentence"]: m for m in mentions if m["object_id"] not in (m["item_id"], None) and not m["derived"]}
    yield "\nOpinions charged to another product than the one reviewed:"
    for sentence, mention in list(elsewhere.items())[:_SHOWN]:
        yield f"  {sentence}  ->  {mention['object']}: {mention['feature']}, {mention['polarity']}"
