"""Time alignment beside PuLP with CBC, and name matching as the catalogue grows. Part of `benchmark.py`."""

import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pulp
from threadpoolctl import threadpool_limits

from aspectlex.alignment import program
from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.applying.objects import mention_objects
from aspectlex.base.settings import Settings
from aspectlex.reading.products import read_products
from aspectlex.store.runs import CORPUS, Run
from aspectlex.text.parses import Parses

REVIEWS, CBC_PROGRAMS = 16_000, 300


def timed(work: Callable[[], Any]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


class RecordingAligner(Aligner):
    seen: list[program.Program]

    def programs(self, documents: Any) -> list[program.Program]:
        programs = super().programs(documents)
        self.seen += programs
        return programs


@threadpool_limits.wrap(limits=1)
def time_alignment(run: Run, catalogue_file: str) -> None:
    corpus, products = run.table(CORPUS), read_products(catalogue_file, Settings().input)
    sample = corpus.take(random.Random(0).sample(range(len(corpus)), min(REVIEWS, len(corpus))))
    parses, aligner = Parses(sample.combine_chunks().to_batches()[0]), RecordingAligner.load(Settings().alignment)
    assert isinstance(aligner, RecordingAligner)
    is_mention, signs = run.model.lexicon(("en", "all")).read(parses)
    catalogue = run.model.catalogue(products)
    aligner.seen = []
    whole = timed(
        partial(mention_objects, parses, is_mention.nonzero()[0], signs[is_mention], "en", catalogue, aligner)
    )

    programs, solved, solver = aligner.seen[:CBC_PROGRAMS], list[Any](), pulp.COIN_CMD(msg=False)
    cbc = timed(lambda: solved.extend(program.solve_with_pulp(p, solver) for p in programs)) / len(programs)
    ours = timed(lambda: list(map(program.solve, programs))) / len(programs)
    gaps = [abs(p.value(theirs) - p.value(program.solve(p))) for p, theirs in zip(programs, solved, strict=True)]
    with_cbc = whole + (cbc - ours) * len(aligner.seen)
    print(
        f"alignment: {whole / len(sample) * 1e3:.2f} ms a review, names and classifier included; "
        f"{len(aligner.seen) / len(sample):.0%} of reviews need a program; with CBC solving those it would take "
        f"{with_cbc / whole:.1f} times as long, with the same optimum on {sum(gap < 1e-6 for gap in gaps)} of "
        f"{len(programs)}"
    )
    for extra in (100, 1_000_000):
        invented, began = [Product(f"x{n}", f"Zq{n % 5000}k XR{n}") for n in range(extra)], time.perf_counter()
        catalogue = Catalogue([*products, *invented])
        built, matched = time.perf_counter() - began, timed(partial(catalogue.index.find, parses.documents))
        print(f"{extra:,} more products: built in {built:.0f} s, matched {len(sample):,} reviews in {matched:.1f} s")
