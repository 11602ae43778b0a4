"""Solve one real lexicon from both starts, and compare the answers. Prints figures for docs/figures.md.

    python scripts/measure_solver.py CORPUS.jsonl.gz [--reviews 20000]

It needs no Spark: the first reviews are held in memory, and every pair that they use three times is solved for.
"""

import argparse
import gzip
import json
import time
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.settings import load_settings
from aspectlex.evaluation.tables import Table
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.evidence import gather
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.objective import total, weighted
from aspectlex.lexicon.review_model import train_review_model
from aspectlex.lexicon.solver import Quadratic, solve
from aspectlex.lexicon.tally import tally
from aspectlex.text.detection import language_of
from aspectlex.text.parses import Parses
from aspectlex.text.parsing import with_parse_columns
from aspectlex.text.wordlists import general_words

PAPER = str(Path(__file__).parents[1] / "conf" / "paper.toml")
LEAST_COUNT = 3


def problems(texts: list[str]) -> dict[str, Quadratic]:
    language = language_of(" ".join(texts[:20]))
    columns = {"title": [""] * len(texts), "text": texts, "language": [language] * len(texts)}
    parses = Parses(with_parse_columns(pa.record_batch(columns), load_settings().parse))
    pairs = tally(parses, []).filter(pc.field("opinion").is_valid() & (pc.field("count") >= LEAST_COUNT))
    nodes = Nodes(language, pairs.append_column("feature_count", pairs["count"]))
    scores, clauses = train_review_model(parses, language, np.full(len(parses), np.nan), False).scores(parses)
    evidence = gather(parses, nodes, scores >= 0, np.ones(len(parses)), clauses)
    found = {}
    for name, config in (("default", None), ("paper", PAPER)):
        objective = load_settings(config).objective
        problem = Problem.build(nodes, evidence, general_words(language), np.zeros(len(nodes)), objective)
        found[name] = total(weighted(problem.terms, objective))
    return found


def comparison(name: str, problem: Quadratic) -> Table:
    ways = {
        "solved start": load_settings().solver,
        "plain start, to the same residual": load_settings(
            None, ["solver.start=plain", "solver.max_iterations=20000"]
        ).solver,
        "plain start, as paper.toml stops": load_settings(PAPER).solver,
    }
    best, rows = solve(problem), []
    for way, settings in ways.items():
        began = time.process_time()
        solution = solve(problem, **settings.model_dump())
        rows.append({
            "solver": way,
            "steps": solution.iterations,
            "converged": solution.converged,
            "seconds": time.process_time() - began,
            "objective": problem.value(solution.x),
            "largest gap in a score": float(abs(solution.scores - best.scores).max()),
            "signs that differ": int(((solution.scores >= 0) != (best.scores >= 0)).sum()),
        })  # fmt: skip
    return Table(f"The {name} objective, {len(best.scores):,} unknown scores", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--reviews", type=int, default=20_000)
    args = parser.parse_args()
    with gzip.open(args.corpus, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, args.reviews)]
    for name, problem in problems(texts).items():
        print(comparison(name, problem))


if __name__ == "__main__":
    main()
