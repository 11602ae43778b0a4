"""Score alignment in reviews, with a catalogue, against model-labelled mentions. Prints figures for docs/figures.md.

    python scripts/measure_review_alignment.py BENCHMARK

rivals/catalogued_mentions.csv holds 150 random mentions from each corpus's reviews that name another catalogued
product. A model labelled each from the text around it, without seeing the aligner's answer, as about the `item`
(its apps and accessories included) or an `other` product. Nothing was trained or tuned on those reviews.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from aspectlex.applying.annotate import Annotator
from aspectlex.base.schemas import DEFAULT_DOMAIN
from aspectlex.base.settings import Settings
from aspectlex.reading.products import read_products
from aspectlex.text.parsing import with_parse_columns
from rivals.examples import Corpora

LABELS = Path(__file__).parent / "rivals" / "catalogued_mentions.csv"


def outcomes(corpora: Corpora, corpus: str, labels: list[dict[str, str]]) -> Iterator[str]:
    settings, by_id = Settings(), {row["review_id"]: row for row in corpora.rows[corpus]}
    products = read_products(str(corpora.data / "corpora" / f"{corpus}.items.jsonl"), settings.input)
    annotator = Annotator(corpora.model(corpus, products), settings, products)
    reviews = [by_id[label["review_id"]] | {"language": "en", "domain": DEFAULT_DOMAIN} for label in labels]
    schema = pa.schema(dict.fromkeys(("title", "text", "item_id", "language", "domain"), pa.string()))
    parsed = with_parse_columns(pa.RecordBatch.from_pylist(reviews, schema), settings.parse)
    for label, record in zip(labels, annotator.annotate_parsed(parsed), strict=True):
        place = int(label["opinion_start"])
        stated = (m for m in record["mentions"] if m["field"] == "text" and not m["derived"])
        found = next((m for m in stated if m["opinion_span"][0] <= place < m["opinion_span"][1]), None)
        said = "not extracted" if found is None else "sent to another" if found["rival"] else "left with the item"
        yield f"labelled {label['about']}, {said}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", type=Path)
    labels, counts = list(csv.DictReader(LABELS.read_text().splitlines())), Counter[str]()
    corpora = Corpora(parser.parse_args().benchmark / "data", "en", {label["corpus"] for label in labels})
    for corpus in corpora.rows:
        counts.update(outcomes(corpora, corpus, [label for label in labels if label["corpus"] == corpus]))
    print("\n".join(f"{count:>8,}  {outcome}" for outcome, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
