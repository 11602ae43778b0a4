"""Run the product on the benchmark corpora and score it. Prints the quality figures of docs/figures.md.

    python scripts/measure_quality.py BENCHMARK --work DIR [--ratings] [--only CORPUS] [--set KEY=VALUE]

BENCHMARK holds `data/` and `tools/score.py`; see docs/figures.md. Ratings and labels are removed
unless `--ratings` is given.
"""

import argparse
import contextlib
import io
import json
import random
import subprocess
import sys
from pathlib import Path

from aspectlex import cli
from aspectlex.spark.session import start_spark

# For each corpus: the labels for its lexicon, those for its mentions, and the language whose model-labelled
# reviews and tricky sentences are scored with it.
CORPORA = {
    "en_restaurants": (["en_14res", "en_16res", "en_memd_restaurant"], ["en_14res"], None),
    "en_tablets": (
        ["en_14lap", "en_memd_laptop", "en_dmaste_electronics"],
        ["en_14lap", "en_dmaste_electronics"],
        "en",
    ),
    "zh_ecommerce": (["zh_ecommerce"], ["zh_ecommerce"], None),
    "zh_shopping": ([], [], "zh"),
}
ALIGNMENT = {"zh_phones": "dev", "en_phones": "dev"}
ALIGNMENT |= dict.fromkeys(("en_cameras_comparative", "zh_cars_comparative", "zh_electronics_comparative"), "test")


class Bench:
    def __init__(self, root: Path, work: Path, settings: list[str]) -> None:
        self.data, self._scorer, self.work = root / "data", root / "tools" / "score.py", work
        self.settings = [word for setting in settings for word in ("--set", setting)]

    def _score(self, *arguments: object) -> str:
        return subprocess.check_output([sys.executable, self._scorer, *map(str, arguments)], text=True)

    def score(self, label: str, *arguments: object) -> None:
        result = json.loads(self._score(*arguments))
        for listed in ("wrong", "failed"):  # naming the probes would invite tuning to them
            result.pop(listed, None)
        print(f"{label}: {json.dumps(result)}", flush=True)

    def blind(self, path: Path, *split: str) -> Path:
        target = self.work / f"blind_{path.parent.name}_{path.name.removesuffix('.gz')}"
        target.write_text(self._score("blind", path, *split), "utf-8")
        return target

    def run(self, *arguments: object) -> None:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
            status = cli.main(list(map(str, arguments)))
        if status:
            sys.exit(errors.getvalue())

    def corpus(self, name: str, keep_ratings: bool, spacy_pipeline: str | None) -> None:
        lexicon_labels, mention_labels, language = CORPORA[name]
        corpus, out, scratch = self.data / "corpora" / f"{name}.jsonl.gz", self.work / name, self.work / "scratch.jsonl"
        self.run("refresh", corpus if keep_ratings else self.blind(corpus), "--out", out, *self.settings)
        self.run("export", out, "--table", "lexicon", "--to", scratch)
        if lexicon_labels:
            self.score(
                f"{name} lexicon",
                "lexicon",
                scratch,
                *self.triplets(lexicon_labels),
            )
        if (probes := self.data / "probes" / f"{name}.tsv").exists():
            self.score(f"{name} probes", "probes", scratch, probes)
        if name != "zh_ecommerce":
            self.run("export", out, "--table", "reviews", "--to", scratch)
            self.score(f"{name} reviews", "reviews", scratch, corpus)
        labelled = self.triplets(mention_labels)
        labelled += [self.data / "probes" / f"{language}_sentences.jsonl"] if language else []
        readers = {"with the lexicon": ["--lexicon", out], "network alone": []}
        if spacy_pipeline and name.startswith("en"):
            readers[spacy_pipeline] = ["--lexicon", out, "--set", f"parse.english_parser={spacy_pipeline}"]
        for reader, options in readers.items():
            for labels in labelled:
                self.mentions(reader, options, "mentions", labels, "test")
            for file, split in ((language, "dev"), (f"{language}_unseen", "test")) if language else ():
                self.mentions(reader, options, "opinions", self.data / "labelled" / f"{file}.jsonl.gz", split)
            if language == "en":
                self.mentions(reader, options, "cases", self.data / "probes" / "wording.jsonl")

    def mentions(self, reader: str, options: list, scorer: str, labels: Path, *split: str) -> None:
        scratch = self.work / "scratch.jsonl"
        self.run("annotate", self.blind(labels, *split), "--to", scratch, *self.settings, *options)
        self.score(f"{labels.name.split('.')[0]} {scorer}, {reader}", scorer, scratch, labels, *split)

    def small_corpus(self) -> None:
        lines = self.blind(self.data / "corpora" / "en_tablets.jsonl.gz").read_text("utf-8").split("\n")[:-1]
        sample, out, scratch = self.work / "sample.jsonl", self.work / "small", self.work / "scratch.jsonl"
        for size in (3000, 500):
            sample.write_text("\n".join(random.Random(0).sample(lines, size)), "utf-8")
            self.run("refresh", sample, "--out", out, "--force", *self.settings)
            self.run("export", out, "--table", "lexicon", "--to", scratch)
            self.score(f"{size} tablet reviews, lexicon", "lexicon", scratch, *self.triplets(CORPORA["en_tablets"][0]))

    def triplets(self, names: list[str]) -> list[Path]:
        return [self.data / "triplets" / f"{name}.jsonl.gz" for name in names]

    def alignment(self) -> None:
        for name, split in ALIGNMENT.items():
            documents, scratch = self.data / "alignment" / f"{name}.jsonl.gz", self.work / "scratch.jsonl"
            self.run("align", self.blind(documents, split), "--to", scratch, *self.settings)
            self.score(f"{name} alignment, {split}", "alignment", scratch, documents, split)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--ratings", action="store_true")
    parser.add_argument("--only", action="append", choices=[*CORPORA, "alignment"])
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--spacy", metavar="PIPELINE", help="also score the mentions of this pipeline's parses")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    bench, chosen = Bench(args.benchmark, args.work, args.set), args.only or [*CORPORA, "alignment"]
    if "alignment" in chosen:
        bench.alignment()
    if corpora := [name for name in CORPORA if name in chosen]:
        with start_spark():
            for name in corpora:
                bench.corpus(name, args.ratings, args.spacy)
            if "en_tablets" in corpora and not args.ratings:
                bench.small_corpus()


if __name__ == "__main__":
    main()
