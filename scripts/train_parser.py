"""Distil the shipped English parser from a spaCy pipeline's parses of reviews.

    python scripts/train_parser.py CORPUS.jsonl.gz... --work DIR

Writes parser.onnx and parser.npz into the package, and prints the agreement of the quantised network with
the teacher on held-out reviews. The teacher's parses and the float weights are kept in DIR and reused.
Needs the `train` extra.
"""

import argparse
import gzip
import json
import pickle
import random
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from aspectlex.base.arrays import Array
from aspectlex.text.en import fast_parser
from aspectlex.text.en.fast_parser import WINDOW, FastParser, ParserNetwork, embedding_rows, lay_out
from aspectlex.text.en.spacy_parser import SpacyParser
from aspectlex.text.en.syntax import TAGS, Syntax
from aspectlex.text.en.tokenizer import Tokenizer
from aspectlex.text.tokens import Column
from parser_network import Student, export

IGNORED = -100
STEP_SLOTS = 4096
Lesson = tuple[list[str], Syntax]


def sample_reviews(corpora: list[Path], words_per_corpus: int) -> list[str]:
    chooser, chosen = random.Random(0), []
    for corpus in corpora:
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        chooser.shuffle(rows)
        texts = [f"{row['title']}\n{row['text']}" if row.get("title") else row["text"] for row in rows]
        chosen += texts[: np.searchsorted(np.cumsum([len(text.split()) for text in texts]), words_per_corpus)]
    chooser.shuffle(chosen)
    return chosen


@cache
def load_teacher(pipeline: str) -> SpacyParser:
    return SpacyParser(pipeline)


def teach(pipeline: str, texts: list[str]) -> Lesson:
    return texts, load_teacher(pipeline)(Tokenizer()(texts))


def training_table(lessons: list[Lesson]) -> Array:
    """A row per slot: five embedding rows, the possible offsets, then the tag, head offset and label to learn."""
    tokenizer = Tokenizer()
    rows_of = Column(tokenizer.vocabulary, embedding_rows)
    tag_numbers = np.zeros(128, np.int32)
    tag_numbers[list(TAGS.encode())] = range(len(TAGS))
    tables = []
    for texts, syntax in lessons:
        tokens = tokenizer(texts)
        slots, limits, length = lay_out(tokens)
        offsets = syntax.heads - np.arange(len(tokens))
        offsets[np.abs(offsets) > WINDOW] = 0  # a head out of reach is better lost than wrong
        table = np.full((length, 9), IGNORED, np.int32)
        table[:, 5] = limits
        table[slots, :5] = rows_of.take(tokens.ids)
        table[slots, 6:] = np.column_stack([tag_numbers[syntax.tags], offsets + WINDOW, syntax.labels])
        tables.append(table)
    return np.concatenate(tables)


def train(table: Array, epochs: int) -> Student:
    torch.manual_seed(0)
    student, steps = Student(), len(table) // STEP_SLOTS
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=0.03, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, total_steps=epochs * steps, pct_start=0.04, anneal_strategy="linear", cycle_momentum=False
    )
    for epoch in range(epochs):
        total = 0.0
        for step in torch.randperm(steps).tolist():
            batch = torch.from_numpy(table[step * STEP_SLOTS : (step + 1) * STEP_SLOTS]).long()
            scores = student(batch[:, :5], batch[:, 5], batch[:, 7].clamp(min=0))
            loss = torch.stack([cross_entropy(s, batch[:, 6 + i]) for i, s in enumerate(scores)]).sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / steps:.4f}", flush=True)
    return student


def agreement(network: ParserNetwork, lessons: list[Lesson]) -> dict[str, float]:
    tokenizer = Tokenizer()
    parser = FastParser(tokenizer.vocabulary, network)
    parses = [(parser(tokenizer(texts)), truth) for texts, truth in lessons]
    return {
        part: round(float(np.concatenate([getattr(a, part) == getattr(b, part) for a, b in parses]).mean()), 4)
        for part in ("tags", "heads", "labels")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--teacher", default="en_core_web_md")
    parser.add_argument("--words-per-corpus", type=int, default=2_500_000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--to", type=Path, default=Path(fast_parser.__file__).parent)
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    lessons_file, weights_file = args.work / "lessons.pickle", args.work / "student.pt"
    if not lessons_file.exists():
        texts = sample_reviews(args.corpora, args.words_per_corpus)
        with ProcessPoolExecutor() as pool:
            batches = (texts[start : start + 200] for start in range(0, len(texts), 200))
            lessons_file.write_bytes(pickle.dumps(list(pool.map(partial(teach, args.teacher), batches))))
    lessons = pickle.loads(lessons_file.read_bytes())
    held_out, table = lessons[:3], training_table(lessons[3:])
    print(f"{np.count_nonzero(table[:, 6] != IGNORED):,} training tokens", flush=True)
    if not weights_file.exists():
        torch.save(train(table, args.epochs).state_dict(), weights_file)

    student = Student()
    student.load_state_dict(torch.load(weights_file))
    graph, tables = export(student.eval(), torch.from_numpy(table[:200_000, :5]).long())
    (args.to / "parser.onnx").write_bytes(graph)
    (args.to / "parser.npz").write_bytes(tables)
    print("agreement with the teacher:", agreement(ParserNetwork(graph, tables), held_out))


if __name__ == "__main__":
    main()
