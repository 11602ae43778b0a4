"""Rebuild one language's extractor: fine-tune a teacher, let it label reviews, and distil the network that ships.

    scripts/train_extractor.py LANGUAGE DATA --work DIR

DATA holds `labelled/`, `corpora/` and `triplets/`. Each step's result is kept in DIR for a second run to go on from.
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch

import aspectlex.text
from aspectlex.text.extractor.analyser import NetworkAnalyser
from aspectlex.text.extractor.network import FILES, Encoder
from extractor import labels, passages, targets
from extractor.drills import drills
from extractor.export import export
from extractor.reading import Reader
from extractor.student import STATE_WIDTH, Lessons, Student, doubt, train_student
from extractor.teacher import RECIPES, Teacher, label, train_teacher
from extractor.vocabulary import KnownWords, known_words

_SHARD_PASSAGES = 4000
_SHARDS = {"en": 9, "zh": 8}
_FIRST_EPOCHS, _EPOCHS = 5, 7
_DRILL_REPEATS = 8


class Training:
    def __init__(self, language: str, data: Path, work: Path) -> None:
        self.language, self.data, self.work, self.reader = language, data, work, Reader(language)

    def kept[Result](self, name: str, make: Callable[[], Result]) -> Result:
        path = self.work / f"{self.language}_{name}.pt"
        if not path.exists():
            torch.save(make(), path, pickle_protocol=5)
        return torch.load(path, weights_only=False)

    @cached_property
    def pool(self) -> list[list[str]]:
        return self.kept("pool", lambda: passages.pool(self.data, self.reader))

    @cached_property
    def examples(self) -> list[labels.Example]:
        reviews = labels.labelled_reviews(self.data, self.language, "train", with_requests=True)
        return reviews + labels.written_sentences(self.language, "**")

    @cached_property
    def known(self) -> KnownWords:
        def make() -> KnownWords:
            texts = [passage for corpus in self.pool for passage in corpus] + [e.text for e in self.examples]
            return known_words(self.reader, texts)

        return self.kept("words", make)

    def lessons(self, texts: list[str], wanted: np.ndarray, states: np.ndarray | None = None) -> Lessons:
        units = self.reader(texts)
        return Lessons(units, self.known.rows_of(self.reader.table.codes)[units.ids], wanted, states)

    @cached_property
    def labelled(self) -> Lessons:
        texts = [example.text for example in self.examples]
        return self.lessons(texts, targets.from_labels(self.examples, self.reader(texts)))

    def first_student(self) -> Student:
        """On the labels alone. It chooses the teacher's passages, and the last student starts from it."""

        def trained() -> dict:
            train_student(student, [self.labelled], self.reader, _FIRST_EPOCHS, rate=4e-3)
            return student.state_dict()

        student = Student(self.known)
        student.load_state_dict(self.kept("first_student", trained))
        return student

    @cached_property
    def ranked(self) -> list[str]:
        return self.kept(
            "ranked", lambda: passages.most_telling_first(self.pool, partial(doubt, self.first_student(), self.reader))
        )

    @cached_property
    def teacher(self) -> Teacher:
        weights = self.kept("teacher", lambda: train_teacher(self.data, self.language).state_dict())
        teacher = Teacher(self.language)
        teacher.load_state_dict(weights)
        return teacher.for_labelling([example.text for example in self.examples[::30]], STATE_WIDTH)

    def shard(self, number: int) -> tuple[list[str], np.ndarray, np.ndarray]:
        texts = self.ranked[number * _SHARD_PASSAGES : (number + 1) * _SHARD_PASSAGES]
        wanted, states = self.kept(f"shard_{number}", lambda: label(self.teacher, texts))
        return texts, wanted, states

    @cached_property
    def taught(self) -> Lessons:
        texts, wanted, states = zip(*map(self.shard, range(_SHARDS[self.language])), strict=True)
        return self.lessons([text for own in texts for text in own], np.concatenate(wanted), np.concatenate(states))

    def distilled(self) -> Student:
        def trained() -> dict:
            train_student(student, [self.taught, self.labelled], self.reader, _EPOCHS, rate=4e-3)
            return student.state_dict()

        student = self.first_student()
        student.load_state_dict(self.kept("student", trained))
        return student

    def drill(self, student: Student) -> None:
        """A last epoch, in which the drills come several times, with their features as they are."""
        analyser = NetworkAnalyser(self.reader.language, Encoder(*export(student, self.labelled)))
        texts = drills(analyser, self.language, self.ranked)
        drilled = self.lessons(texts, *self.kept("drills", lambda: label(self.teacher, texts)))
        lessons = [replace(own, swaps_features=False) for own in (self.labelled, *[drilled] * _DRILL_REPEATS)]
        train_student(student, [self.taught, *lessons], self.reader, 1, rate=2e-3)

    def ship(self, student: Student, folder: Path) -> None:
        for name, content in zip(FILES, export(student, self.labelled), strict=True):
            (folder / name).write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=RECIPES)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    args.work.mkdir(parents=True, exist_ok=True)
    training = Training(args.language, args.data, args.work)
    student = training.distilled()
    training.drill(student)
    training.ship(student, Path(aspectlex.text.__file__).parent / args.language)


if __name__ == "__main__":
    main()
