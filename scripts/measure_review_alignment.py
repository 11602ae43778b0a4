"""Score alignment in reviews against model-labelled mentions. Prints figures for docs/figures.md.

    python scripts/measure_review_alignment.py BENCHMARK --work DIR

review_alignment_labels.csv holds 150 random mentions from each corpus's reviews that name another catalogued
product. A model labelled each from the text around it, without seeing the aligner's answer, as about the `item`
(its apps and accessories included) or an `other` product. The rules were not tuned on those reviews.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.alignment.references import references
from aspectlex.base.settings import Settings
from aspectlex.reading.products import read_products
from aspectlex.refresh.job import Request
from aspectlex.refresh.pipeline import refresh
from aspectlex.spark.session import start_spark
from aspectlex.store.runs import Run
from aspectlex.text.parses import document

LABELS = Path(__file__).with_name("review_alignment_labels.csv")


def tally(run: Run, catalogue: Catalogue, labels: list[dict[str, str]]) -> Counter[str]:
    reviews = run.table("corpus", ["review_id", "item_id", "title", "text"]).to_pylist()
    found = references(
        [document(r["title"], r["text"]) for r in reviews], [r["item_id"] for r in reviews], "en", catalogue
    )
    names_another = {
        r["review_id"]
        for r, refers in zip(reviews, found, strict=True)
        if any(x.object and x.object.id for x in refers)
    }
    truth = {(row["review_id"], row["opinion_start"], row["feature_start"]): row["about"] for row in labels}
    counts: Counter[str] = Counter()
    for m in run.table("mentions").drop_columns("sentence").to_pylist():
        said = "item" if m["object_id"] == m["item_id"] else "other"
        if m["review_id"] not in names_another:
            counts[f"no other product named, sent to {said}"] += 1
        key = m["review_id"], str(m["opinion_span"][0]), str(m["feature_span"][0]) if m["feature_span"] else ""
        if key in truth and m["field"] == "text" and not m["derived"]:
            counts[f"labelled {truth[key]}, sent to {said}"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    labels, counts = list(csv.DictReader(LABELS.read_text().splitlines())), Counter[str]()
    with start_spark() as spark:
        for corpus in sorted({row["corpus"] for row in labels}):
            stem, out = args.benchmark / "data" / "corpora" / corpus, str(args.work / f"{corpus}_with_products")
            products = read_products(f"{stem}.items.jsonl", Settings().input)
            refresh(spark, Request([f"{stem}.jsonl.gz"], out, products=products))
            counts += tally(Run(out), Run(out).model.catalogue(products), labels)
    print("\n".join(f"{count:>8,}  {outcome}" for outcome, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
