"""Time the product beside its peers, in one run on the same cores. Prints the speed figures of docs/figures.md.

    python scripts/benchmark.py ENGLISH_REVIEWS --products FILE [--chinese REVIEWS]

Needs spaCy with en_core_web_sm. spaCy is timed on a sample, on every core at once, and scaled by words.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pulp
import pyarrow as pa
from threadpoolctl import threadpool_info, threadpool_limits

from aspectlex.alignment import program
from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.config import Settings
from aspectlex.mentions import MentionFinder
from aspectlex.reading.files import local_records
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.products import products_from
from aspectlex.runs import Run
from aspectlex.text.parses import Parses
from aspectlex.text.parsing import parse, with_parse_columns

CORES = len(os.sched_getaffinity(0))
SPACY_REVIEWS, OWN_REVIEWS, CBC_PROGRAMS = 1000, 16_000, 300


def timed(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def spacy_speed(texts: list[str]) -> float:
    import spacy

    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
    return words(texts) / timed(lambda: list(pipeline.pipe(texts, batch_size=32)))


def own_speed(texts: list[str]) -> float:
    return words(texts) / timed(lambda: parse(texts, ["en"] * len(texts)))


def per_core(speed: Callable[[list[str]], float], texts: list[str], count: int) -> float:
    samples = [random.Random(core).sample(texts, min(count, len(texts))) for core in range(CORES)]
    with ProcessPoolExecutor(CORES) as pool:
        return sum(pool.map(speed, samples)) / CORES


def command(program_name: str, *arguments: object) -> float:
    line = [str(Path(sys.executable).with_name(program_name)), *map(str, arguments)]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return timed(lambda: subprocess.run(line, check=True, capture_output=True, env=environment))


def usable(path: str) -> pa.Table:
    table = pa.Table.from_batches(LocalReviews([path], Settings().input))
    return table.filter(table["reason"].is_null()).combine_chunks()


class RecordingAligner(Aligner):
    seen: list[program.Program]

    def programs(self, documents: Any) -> list[program.Program]:
        self.seen = super().programs(documents)
        return self.seen


def alignment(reviews: pa.Table, run: Run, products: list[Product], refresh_seconds: float) -> None:
    sample = reviews.take(random.Random(0).sample(range(len(reviews)), min(OWN_REVIEWS, len(reviews))))
    parses = Parses(with_parse_columns(sample.to_batches()[0]))
    catalogue, aligner = run.model.catalogue(products), RecordingAligner.load(Settings().alignment)
    assert isinstance(aligner, RecordingAligner)
    is_mention, signs = next(iter(run.model.lexicons.values())).read(parses)
    align = partial(MentionFinder(catalogue, aligner).align, parses, is_mention.nonzero()[0], signs[is_mention], "en")
    each = timed(align) / len(sample)
    programs, solved = aligner.seen[:CBC_PROGRAMS], list[Any]()
    cbc = timed(
        lambda: solved.extend(program.solve_with_pulp(p, pulp.PULP_CBC_CMD(msg=False)) for p in programs)
    ) / len(programs)
    same = sum(
        abs(p.value(theirs) - p.value(program.solve(p))) < 1e-6 for p, theirs in zip(programs, solved, strict=True)
    )
    print(
        f"alignment: {each * 1e3:.3f} ms a review, names and classifier included; "
        f"PuLP and CBC {cbc * 1e3:.1f} ms: {cbc / each:.0f}x"
    )
    print(
        f"  same optimum on {same} of {len(programs)} programs; "
        f"{len(aligner.seen) / len(sample):.0%} of reviews need one"
    )
    print(f"  {each * len(reviews) / CORES / refresh_seconds:.1%} of the refresh with products")


def catalogue_sizes(texts: list[str], products: list[Product]) -> None:
    for extra in (100, 1_000_000):
        invented = [Product(f"x{n}", f"Zq{n % 5000}k XR{n}") for n in range(extra)]
        start = time.perf_counter()
        catalogue = Catalogue(products + invented)
        built = time.perf_counter() - start
        matched = timed(partial(catalogue.index.find, texts))
        print(f"{extra:,} more products: built in {built:.1f} s, matched {len(texts):,} reviews in {matched:.2f} s")


@threadpool_limits.wrap(limits=1)
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews")
    parser.add_argument("--products", required=True)
    parser.add_argument("--chinese")
    args = parser.parse_args()
    print(
        f"{CORES} cores; BLAS kernel {', '.join(sorted({pool.get('architecture', '?') for pool in threadpool_info()}))}"
    )
    reviews, products = usable(args.reviews), products_from(local_records([args.products]))
    texts = Parses(reviews.to_batches()[0]).documents
    theirs, ours = per_core(spacy_speed, texts, SPACY_REVIEWS), per_core(own_speed, texts, OWN_REVIEWS)
    print(f"parse and pairs, words a second per core: {ours:,.0f}; en_core_web_sm {theirs:,.0f}: {ours / theirs:.1f}x")
    spacy_seconds = words(texts) / theirs / CORES
    print(f"en_core_web_sm would parse these {len(texts):,} reviews in {spacy_seconds:.0f} s")

    with tempfile.TemporaryDirectory() as work:
        job, out = Path(__file__).resolve().parent.parent / "jobs" / "refresh.py", f"{work}/run"
        seconds = {
            "aspectlex refresh": command("aspectlex", "refresh", args.reviews, "--out", out),
            "spark-submit": command("spark-submit", job, args.reviews, "--out", out),
            "refresh with products": command(
                "aspectlex", "refresh", args.reviews, "--out", out, "--products", args.products
            ),
        }
        for name, taken in seconds.items():
            print(f"{name}: {taken:.1f} s: {spacy_seconds / taken:.1f}x", flush=True)
        print("  by stage:", Run(out).manifest["seconds"])
        taken = command("aspectlex", "annotate", args.reviews, "--lexicon", out, "--to", f"{work}/a.jsonl")
        print(f"annotate, on one core: {taken:.1f} s: {spacy_seconds * CORES / taken:.1f}x")
        taken = command("aspectlex", "export", out, "--table", "mentions", "--to", f"{work}/m.jsonl")
        print(f"export of the mentions: {taken:.1f} s")
        print(f"demo: {command('aspectlex', 'demo', '--out', f'{work}/demo'):.1f} s", flush=True)
        alignment(reviews, Run(out), products, seconds["refresh with products"])
        if args.chinese:
            chinese = Parses(usable(args.chinese).to_batches()[0]).documents
            rate = sum(map(len, chinese)) / timed(lambda: parse(chinese, ["zh"] * len(chinese)))
            taken = command("aspectlex", "refresh", args.chinese, "--out", out)
            print(
                f"Chinese: parse and pairs at {rate:,.0f} characters a second; "
                f"{len(chinese):,} reviews refreshed in {taken:.1f} s"
            )
    catalogue_sizes(texts[:OWN_REVIEWS], products)


if __name__ == "__main__":
    main()
