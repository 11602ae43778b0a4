"""Each of the paper's constraints, against a classifier that always prefers the wrong object."""

import re

import pytest

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.baselines import cascade
from aspectlex.alignment.given_spans import GivenDocument
from aspectlex.base.settings import AlignmentSettings
from aspectlex.evaluation.alignment import only


def record(*sentences):
    """Objects are A1, B2 and C3; aspects are `lens` and `grip`."""

    def spans(pattern):
        return [
            {"sentence": number, "start": match.start(), "end": match.end(), "text": match[0]}
            for number, sentence in enumerate(sentences)
            for match in re.finditer(pattern, sentence)
        ]

    return {"sentences": list(sentences), "objects": spans(r"A1|B2|C3"), "aspects": spans("lens|grip")}


def document(sentences, polarities):
    made = GivenDocument(record(*sentences)).document
    made.polarities = polarities
    return made


class Fixed:
    def __init__(self, *rows):
        self.rows = rows

    def probabilities(self, documents):
        return [[[row.get(name, 0.0) for name in d.names] for row in self.rows] for d in documents]


@pytest.mark.parametrize(
    ("name", "sentences", "polarities", "scores", "without", "with_it"),
    [
        ("c2", ["A1 or B2?", "Good lens and grip."], [0, 1], [{"A1": 0.9}, {"B2": 0.6, "A1": 0.4}], "A1 B2", "A1 A1"),
        ("c3", ["C3.", "The A1 lens is better than B2."], [0, 1], [{"C3": 0.9, "A1": 0.1}], "C3", "A1"),
        ("c3", ["C3.", "A1的lens比B2好"], [0, 1], [{"C3": 0.9, "A1": 0.1}], "C3", "A1"),
        ("c4", ["B2.", "The lens of A1 is good."], [0, 1], [{"B2": 0.9}], "B2", "A1"),
        ("c5", ["B2.", "A1 has a good lens.", "Good grip."], [0, 1, 1], [{"A1": 1}, {"B2": 0.9}], "A1 B2", "A1 A1"),
        ("c5", ["B2.", "A1 has a good lens.", "Bad grip."], [0, 1, -1], [{"A1": 1}, {"B2": 0.9}], "A1 B2", "A1 B2"),
        ("c6", ["A1 is better than B2.", "Good grip."], [1, 1], [{"B2": 0.9}], "B2", "A1"),
        ("c6", ["A1 is better than B2.", "Bad grip."], [1, -1], [{"A1": 0.9}], "A1", "B2"),
    ],
)
@pytest.mark.parametrize("presolve", [True, False])
def test_a_constraint_overrides_the_classifier(name, sentences, polarities, scores, without, with_it, presolve):
    made = document(sentences, polarities)
    for settings, expected in ((only(), without), (only(name), with_it)):
        [choices] = Aligner(Fixed(*scores), settings.model_copy(update={"presolve": presolve}))([made])
        assert [made.names[choice] for choice in choices] == expected.split()


def test_without_constraint_1_an_unlikely_aspect_gets_no_object():
    aligner = Aligner(Fixed({"A1": 0.3}, {"A1": 0.7}), AlignmentSettings(constraints={"c1": "off", "c2": "off"}))
    assert aligner([document(["A1.", "Good lens, good grip."], [0, 1])]) == [[None, 0]]


def test_the_cascade_follows_sentiment_after_a_comparison():
    made = document(["The lens of A1 is better than B2.", "Bad grip.", "Good grip."], [1, -1, 1])
    assert [made.names[choice] for choice in cascade(made)] == ["A1", "B2", "A1"]


@pytest.mark.parametrize("classifier", ["network", "maxent"])
def test_the_shipped_weights_align_a_plain_case_alone_as_in_company(classifier):
    aligner = Aligner.load(AlignmentSettings(classifier=classifier))
    plain = document(["A1 is fine, and the lens is good.", "B2 is old, and the grip is bad."], [1, -1])
    other = document(["C3 than B2 lens"], [0])
    assert aligner([plain]) == [[0, 1]]
    assert aligner.classifier.probabilities([other, plain])[1] == aligner.classifier.probabilities([plain])[0]
