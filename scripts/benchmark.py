"""Time every interface beside its peers, in one run on the same cores. Prints the speed figures of docs/figures.md.

    python scripts/benchmark.py BENCHMARK --work DIR [--only targets|interfaces|alignment]

Needs Linux, jieba, and spaCy with en_core_web_sm. A peer is timed on a random sample, on every core at once, before and
after the work that it is compared with, and is scaled by words or characters. Memory is the peak of a command's
processes together.
"""

import argparse
import os
import random
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median

from threadpoolctl import threadpool_info

from aspectlex.base.settings import InputSettings
from aspectlex.base.writing import write_json_lines
from aspectlex.reading.files import file_records
from aspectlex.reading.local import LocalReviews
from aspectlex.store.runs import Run
from aspectlex.text.parses import Parses
from benchmark_alignment import time_alignment
from benchmark_jobs import size_of
from processes import JOBS, Measured, measured

CORES = sorted(os.sched_getaffinity(0))
SAMPLES = {("peer", "en"): 1000, ("peer", "zh"): 4000, ("own", "en"): 16_000, ("own", "zh"): 60_000}
# Nothing was profiled on these. For each language, a small input and a large one.
UNTUNED = [("en_earphones", 1000), ("en_cameras", None), ("zh_laptops", 1000), ("zh_hotpot", None)]
on_one_core = partial(measured, preexec_fn=partial(os.sched_setaffinity, 0, CORES[:1]))


def job(name: str, *arguments: object) -> Measured:
    return measured(sys.executable, Path(__file__).with_name("benchmark_jobs.py"), name, *arguments)


def printed_number(result: Measured) -> float:
    return float(result.output.split()[-1])


def texts_of(corpora: Sequence[Path]) -> list[str]:
    batches = LocalReviews.of_files(list(map(str, corpora)), InputSettings())
    return [text for batch in batches for text in Parses(batch.filter(batch["reason"].is_null())).documents]


def parse_rate(whose: str, language: str, texts: list[str], work: Path, cores: Sequence[int] = CORES) -> float:
    """Words or characters a second per core, with that many cores busy."""

    def on_core(core: int) -> float:
        sample, path = random.sample(texts, min(SAMPLES[whose, language], len(texts))), work / f"sample{core}.jsonl"
        write_json_lines(str(path), ({"text": text} for text in sample))
        return printed_number(job(f"{whose}_parser", path, language))

    with ThreadPoolExecutor(len(cores)) as pool:
        return mean(pool.map(on_core, cores))


def cold_refresh(language: str, corpora: Sequence[Path], work: Path) -> None:
    texts, out = texts_of(corpora), work / language
    before, own = parse_rate("peer", language, texts, work), parse_rate("own", language, texts, work)
    cold = measured("aspectlex", "refresh", *corpora, "--out", out)
    after = parse_rate("peer", language, texts, work)
    peer = mean([before, after])
    peer_seconds = size_of(texts, language) / peer / len(CORES)
    print(f"{language} peer: {before:,.0f}, then {after:,.0f} a second per core; {peer_seconds:.0f} s for these")
    print(f"{language} parse and pairs: {own:,.0f} a second per core: {own / peer:.1f}x")
    print(f"{language} cold refresh of {len(texts):,} reviews: {cold}: {peer_seconds / cold.seconds:.1f}x")
    print(f"  {Run(str(out)).state.seconds}")


def annotate(corpus: Path, lexicon: Path, work: Path) -> None:
    texts = texts_of([corpus])
    before = parse_rate("peer", "en", texts, work, CORES[:1])
    annotated = on_one_core("aspectlex", "annotate", corpus, "--lexicon", lexicon, "--to", work / "a.jsonl")
    peer_seconds = size_of(texts, "en") / mean([before, parse_rate("peer", "en", texts, work, CORES[:1])])
    print(f"annotate on one core: {annotated}; peer {peer_seconds:.0f} s: {peer_seconds / annotated.seconds:.1f}x")


def demo(work: Path) -> None:
    runs = [(measured("aspectlex", "demo", "--out", work / f"demo{n}"), job("one_stage_job")) for n in range(3)]
    own, least = (median(run.seconds for run in side) for side in zip(*runs, strict=True))
    print(f"demo: {own:.1f} s, {runs[0][0].peak_megabytes['all']:,} MB; a one-stage job {least:.1f} s: ", end="")
    print(f"{own / least:.1f}x (medians of three)")


def core_scaling(corpora: Sequence[Path], work: Path) -> None:
    def parse_seconds(run: Callable[..., Measured], name: str) -> float:
        output = run("aspectlex", "refresh", *corpora, "--stage", "parse", "--out", work / name).output
        return float(re.findall(r"parse: done in ([\d.]+)", output)[0])

    one, every = parse_seconds(on_one_core, "one"), parse_seconds(measured, "every")
    print(f"parse step: {one:.1f} s on one core, {every:.1f} s on {len(CORES)}: {one / every:.2f}x")
    texts = texts_of(corpora)
    alone, together = (parse_rate("own", "en", texts, work, cores) for cores in (CORES[:1], CORES))
    print(f"  separate processes with no Spark: {len(CORES) * together / alone:.2f}x")


def targets(data: Path, work: Path) -> None:
    english = [data / "corpora" / f"en_{name}.jsonl.gz" for name in ("tablets", "restaurants")]
    cold_refresh("en", english, work)
    annotate(english[0], work / "en", work)
    cold_refresh("zh", sorted((data / "corpora").glob("zh_*.jsonl.gz")), work)
    demo(work)
    core_scaling(english, work)


def interfaces(corpus: Path, count: int | None, work: Path) -> None:
    rows = [record.fields or {} for record in file_records([str(corpus)])][:count]
    reviews, night, out, to = (work / name for name in ("reviews.jsonl", "night.jsonl", "out", "to"))
    write_json_lines(str(reviews), rows[len(rows) // 100 :])
    write_json_lines(str(night), rows[: len(rows) // 100])
    cli, other = partial(measured, "aspectlex"), work / "other"
    timings = {
        "refresh, cold": partial(cli, "refresh", reviews, "--out", out),
        "spark-submit, cold": partial(measured, "spark-submit", JOBS / "refresh.py", reviews, "--out", other),
        "refresh, 1% new": partial(cli, "refresh", reviews, night, "--out", out),
        "refresh, 1% appended, frozen": partial(cli, "refresh", night, "--out", other, "--append", "--lexicon", other),
        "annotate": partial(cli, "annotate", reviews, "--lexicon", out, "--to", f"{to}.jsonl"),
        "export of the mentions": partial(cli, "export", out, "--table", "mentions", "--to", f"{to}.csv"),
        "export as Sentires profiles": partial(cli, "export", out, "--format", "sentires-profile", "--to", to),
        "report": partial(cli, "report", out, "--to", f"{to}.html"),
        "show": partial(cli, "show", out),
        "API, first string": partial(job, "api_one", out, rows[0]["text"]),
        "API, all strings": partial(job, "api_many", out, reviews),
        "Spark ML model": partial(job, "spark_model", out, reviews),
    }  # fmt: skip
    print(f"{corpus.name}, {len(rows):,} reviews")
    for name, timing in timings.items():
        print(f"  {name}: {timing()}")
    print(f"  API, each further string: {1000 / printed_number(job('api_each', out, reviews)):.1f} ms")


def alignment(data: Path, work: Path) -> None:
    for documents in sorted((data / "alignment").iterdir()):
        result = measured("aspectlex", "align", documents, "--to", work / "aligned.jsonl")
        print(f"align {documents.name}: {result}. {result.output.splitlines()[-1].partition(' to ')[0]}")
    cameras, catalogue = data / "corpora" / "en_cameras.jsonl.gz", data / "corpora" / "en_cameras.items.jsonl"
    result = measured("aspectlex", "refresh", cameras, "--products", catalogue, "--out", work / "cameras")
    print(f"refresh of the cameras with their catalogue: {result}")
    time_alignment(Run(str(work / "cameras")), str(catalogue))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", choices=["targets", "interfaces", "alignment"])
    args = parser.parse_args()
    data, work = args.benchmark / "data", args.work.resolve() / "benchmark"
    shutil.rmtree(work, ignore_errors=True)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"{len(CORES)} cores; OpenBLAS kernel {', '.join(sorted(kernels))}")
    if args.only in (None, "targets"):
        targets(data, work)
    if args.only in (None, "interfaces"):
        for name, count in UNTUNED:
            interfaces(data / "corpora" / f"{name}.jsonl.gz", count, work / name)
    if args.only in (None, "alignment"):
        alignment(data, work)


if __name__ == "__main__":
    main()
