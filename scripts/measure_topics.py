"""Score the topics of real refreshes against coded themes, beside a keyword search. Prints a table of docs/figures.md.

    python scripts/measure_topics.py BENCHMARK --work DIR [--only CORPUS]...

BENCHMARK holds `data/` and `tools/score.py`. The keyword search gives a review each theme of which it holds a phrase.
"""

import argparse
import gzip
import json
import subprocess
import sys
from pathlib import Path
from statistics import mean
from typing import Any

from aspectlex.base.writing import write_json_lines
from aspectlex.spark.session import start_spark
from aspectlex.store.runs import Run
from measure_quality import Bench

COLUMNS = ("found", "given", "keyword search", "requests", "mentions with no topic")


def keyword_hits(corpus: Path, coded: dict[str, Any]) -> list[dict[str, str]]:
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        reviews = [review for review in map(json.loads, lines) if review["review_id"] in coded["reviews"]]
    return [
        {"review_id": review["review_id"], "feature": name, "polarity": "negative"}
        for review in reviews
        for name, phrases in coded["themes"].items()
        if any(phrase.lower() in f"{review.get('title') or ''} {review['text']}".lower() for phrase in phrases)
    ]


def measure(root: Path, bench: Bench, themes: Path) -> list[float]:
    corpus, out = bench.data / "corpora" / f"{themes.stem}.jsonl.gz", bench.work / themes.stem
    scratch, seeds = bench.work / "mentions.jsonl", bench.work / "seeds.toml"
    coded = json.loads(themes.read_text("utf-8"))

    def scorer(*arguments: object) -> str:
        return subprocess.check_output([sys.executable, root / "tools/score.py", *map(str, arguments)], text=True)

    def scores(mentions: list[dict[str, Any]]) -> dict[str, Any]:
        write_json_lines(str(scratch), mentions)
        return dict(json.loads(scorer("themes", scratch, themes)))

    def refreshed(*options: object) -> dict[str, Any]:
        bench.run("refresh", corpus, "--out", out, *options)
        batches = Run(str(out)).batches("mentions", ["review_id", "feature", "polarity", "topic", "request"])
        return scores([row for batch in batches for row in batch.to_pylist() if row["review_id"] in coded["reviews"]])

    found, counts = refreshed("--fresh-topics"), Run(str(out)).state.counts
    seeds.write_text(scorer("seeds", themes), "utf-8")
    given, searched = refreshed("--topics", seeds, "--lexicon", out), scores(keyword_hits(corpus, coded))
    unplaced = counts.mentions_with_no_topic / counts.mentions
    return [found["found"], given["given"], searched["given"], found["requests"]["f1"], unplaced]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", action="append", metavar="CORPUS")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    bench, rows = Bench(args.benchmark, args.work, []), []
    print(f"| Corpus | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    with start_spark():
        for themes in sorted((bench.data / "themes").glob("*.json")):
            if not args.only or themes.stem in args.only:
                rows.append(measure(args.benchmark, bench, themes))
                print(f"| `{themes.stem}` | {' | '.join(f'{value:.2f}' for value in rows[-1])} |", flush=True)
    print(f"| Mean | {' | '.join(f'{mean(column):.3f}' for column in zip(*rows, strict=True))} |")


if __name__ == "__main__":
    main()
