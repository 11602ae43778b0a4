"""Refresh 100,000 and a million reviews, then a night's additions, then skewed corpora.

    python scripts/scale.py CORPUS... --work DIR [--reviews 1000000] [--only growth|skew]

The reviews are synthetic: each takes a real review's item, stars, date and number of sentences, and fills that with
sentences drawn from real reviews of the same corpus and stars. Each corpus is a domain.
"""

import argparse
import random
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from aspectlex.base.settings import InputSettings
from aspectlex.base.writing import write_json_lines
from aspectlex.reading.local import LocalReviews
from aspectlex.store.runs import Run
from processes import Measured, measured

Row = dict[str, Any]
_SENTENCE = re.compile(r"[^.!?。！？]+[.!?。！？]*")


def recombined(corpora: list[str]) -> Iterator[Row]:
    models = []
    sentences: dict[tuple, list[str]] = defaultdict(list)
    for corpus in corpora:
        for batch in LocalReviews.of_files([corpus], InputSettings()):
            for row in batch.select(["text", "item_id", "rating", "date", "label", "language"]).to_pylist():
                if own := _SENTENCE.findall(row.pop("text") or ""):
                    row["category"] = Path(corpus).name.split(".")[0]
                    pool = sentences[row["category"], row.pop("language"), row["rating"], row.pop("label")]
                    pool += own
                    models.append((row, pool, max(len(own), 2)))
    chooser, seen = random.Random(0), set[int]()
    while True:
        row, pool, count = chooser.choice(models)
        if hash(text := " ".join(map(str.strip, chooser.choices(pool, k=count)))) not in seen:
            seen.add(hash(text))
            yield row | {"review_id": f"r{len(seen)}", "user_id": f"u{chooser.randrange(300_000)}", "text": text}


def refresh(label: str, out: Path, *arguments: object) -> Measured:
    result = measured("aspectlex", "refresh", *arguments, "--out", out, "--set", "input.domain_column=category")
    run, memory = Run(str(out)), result.peak_megabytes
    pairs = sum(sum(lexicon.pairs.values()) for lexicon in run.state.lexicons)
    written = sum(path.stat().st_size for path in Path(run.location).rglob("*") if path.is_file()) >> 20
    counts = run.state.counts.known()
    print(
        f"{label}: {result.seconds:.0f} s; peak {memory['driver']:,} MB in the driver's Python, "
        f"{memory['java']:,} in the "
        f"JVM; {counts['corpus']:,} reviews, {counts['parsed']:,} parsed, {pairs:,} pairs, {counts['mentions']:,} "
        f"mentions; {written:,} MB written\n  {run.state.seconds}",
        flush=True,
    )
    return result


def growth(reviews: Iterator[Row], work: Path, count: int) -> None:
    tenth, rest, night, late = (work / f"{name}.jsonl" for name in ("tenth", "rest", "night", "late"))
    write_json_lines(str(tenth), islice(reviews, count // 10))
    write_json_lines(str(rest), islice(reviews, count - count // 10))
    for path, day in ((night, "2026-01-01"), (late, "2026-01-02")):
        write_json_lines(str(path), (row | {"date": day} for row in islice(reviews, count // 100)))
    small, out = refresh("a tenth", work / "out" / "tenth", tenth), work / "out" / "whole"
    first = refresh("the whole", out, tenth, rest)
    again = refresh("1% new, relearnt", out, tenth, rest, night)
    appended = refresh("1% more, appended under a frozen lexicon", out, late, "--append", "--lexicon", out)
    print(
        f"ten times the reviews: {first.seconds / small.seconds:.1f} times as long; relearning: "
        f"{again.seconds / first.seconds:.0%} of the first run; appending: {appended.seconds / first.seconds:.1%}"
    )


def skew(reviews: Iterator[Row], work: Path, count: int) -> None:
    rows, loud = (
        list(islice(reviews, count)),
        " ".join(["The screen is great.", "My old one had a bad battery."] * 1000),
    )
    changes: dict[str, Callable[[int, Row], Row]] = {
        "no skew": lambda n, row: row,
        "one item with half of the reviews": lambda n, row: row | {"item_id": "hit"} if n % 2 else row,
        "500 domains": lambda n, row: row | {"category": f"d{n % 500}"},
        "one review with 2,000 mentions": lambda n, row: row if n else row | {"text": loud},
    }
    for number, (label, change) in enumerate(changes.items()):
        write_json_lines(str(work / "skewed.jsonl"), map(change, range(count), rows, strict=True))
        refresh(label, work / "out" / f"skewed{number}", work / "skewed.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--reviews", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["growth", "skew"])
    args = parser.parse_args()
    shutil.rmtree(args.work / "out", ignore_errors=True)
    reviews = recombined(args.corpora)
    if args.only != "skew":
        growth(reviews, args.work, args.reviews)
    if args.only != "growth":
        skew(reviews, args.work, args.reviews // 20)


if __name__ == "__main__":
    main()
