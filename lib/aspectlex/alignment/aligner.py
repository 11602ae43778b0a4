"""Classifier, then constraints: an object for every aspect."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from aspectlex.alignment.constraints import LEAST_DOUBT, ONE_OBJECT, RULES, Mode, modes
from aspectlex.alignment.document import Document
from aspectlex.alignment.maxent import MaxEnt
from aspectlex.alignment.network import ChoiceNetwork
from aspectlex.alignment.program import Program, Scores, solve
from aspectlex.alignment.review_scores import review_scores
from aspectlex.base.errors import UserError
from aspectlex.base.locations import read_bytes
from aspectlex.base.settings import AlignmentSettings

WEIGHTS_FORMAT = 1
_NO_OBJECT_SCORE = 0.5


def weights_json(network: ChoiceNetwork, maxent: MaxEnt) -> str:
    return json.dumps({"format_version": WEIGHTS_FORMAT, "network": network.to_json(), "maxent": maxent.weights}) + "\n"


def load_classifier(settings: AlignmentSettings) -> ChoiceNetwork | MaxEnt:
    source = settings.weights
    try:
        stored = json.loads(
            read_bytes(source) if source else (files("aspectlex.alignment") / "weights.json").read_bytes()
        )
        if stored["format_version"] != WEIGHTS_FORMAT:
            raise ValueError(f"its format is {stored['format_version']}, and this release reads {WEIGHTS_FORMAT}")
        return (
            ChoiceNetwork.from_json(stored["network"]) if settings.classifier == "network" else MaxEnt(stored["maxent"])
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"cannot read the aligner's weights in {source}: {error}") from error


def build_program(document: Document, scores: Scores, chosen: dict[str, Mode]) -> Program:
    """With constraint 1 off, an extra last column stands for no object, and wins unless one is likelier than not."""
    program = Program(scores if chosen[ONE_OBJECT] == "hard" else [[*row, _NO_OBJECT_SCORE] for row in scores])
    hard = (len(scores) + 1) * (1 + sum(mode for mode in chosen.values() if not isinstance(mode, str)))
    for name, rule in RULES.items():
        if (mode := chosen[name]) == "off":
            continue
        penalty = hard if isinstance(mode, str) else mode
        for sentence, aspects in document.aspects_in.items():
            for required, objects in rule(document, sentence, aspects):
                if objects is None:
                    program.together.append((required, penalty))
                else:
                    program.allowed += [(aspect, objects, penalty) for aspect in required]
    return program


@dataclass
class Aligner:
    classifier: ChoiceNetwork | MaxEnt
    settings: AlignmentSettings

    def __post_init__(self) -> None:
        self.modes = modes(self.settings.constraints)

    @classmethod
    def load(cls, settings: AlignmentSettings) -> Aligner:
        return cls(load_classifier(settings), settings)

    def programs(self, documents: Sequence[Document]) -> list[Program]:
        """All are reviews, or none is. Each has an aspect, and an object besides its own."""
        if not documents:
            return []
        if documents[0].doubts is not None and isinstance(self.classifier, ChoiceNetwork):
            scores = review_scores(documents, self.classifier)
        else:
            scores = self.classifier.probabilities(documents)
        return [build_program(document, rows, self.modes) for document, rows in zip(documents, scores, strict=True)]

    def _is_open(self, document: Document) -> bool:
        """Whether any aspect could take another object than the document's own."""
        if not document.aspects or document.doubts is None:
            return bool(document.aspects and document.mentions)
        if self.modes["own_item"] == "hard" and max(document.doubts) < LEAST_DOUBT:
            return False
        # Only the doubts can lead to an object that the text never mentions.
        return bool(document.mentions) or isinstance(self.classifier, ChoiceNetwork)

    def __call__(self, documents: Sequence[Document]) -> list[list[int | None]]:
        """For each document, the object of each aspect."""
        answers: list[list[int | None]] = [[document.own] * len(document.aspects) for document in documents]
        open_cases = [number for number, document in enumerate(documents) if self._is_open(document)]
        for number, program in zip(open_cases, self.programs([documents[n] for n in open_cases]), strict=True):
            choices = solve(program, self.settings.presolve, self.settings.time_limit)
            answers[number] = [choice if choice < len(documents[number].names) else None for choice in choices]
        return answers
