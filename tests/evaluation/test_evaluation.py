import json
import random
from itertools import product

import numpy as np
import pytest
from scipy import sparse

from alignment.test_constraints import record
from aspectlex.alignment.given_spans import GivenDocument
from aspectlex.base.settings import AlignmentSettings
from aspectlex.evaluation import alignment as evaluation
from aspectlex.evaluation import polarity
from aspectlex.evaluation.alignment import CrossValidation, chi_squared
from aspectlex.evaluation.labels import measures, read_labels
from aspectlex.evaluation.linear_program import optimize
from conftest import read_lines, write_lines
from refresh.test_refresh import planted


def tables(path):
    return list(json.loads(path.read_text("utf-8")).values())


def test_precision_is_on_the_pool_and_recall_on_the_gold():
    lexicon, pool, gold = {"a": 1, "b": 1, "c": 0, "z": 1}, {"a": 1, "b": -1, "c": 1}, {"a": 1, "c": 1, "d": 1, "e": 1}
    assert measures(lexicon, pool, gold) == pytest.approx({"precision": 1 / 2, "recall": 1 / 4, "F-measure": 1 / 3})


def test_triplets_become_pairs_as_the_lexicon_spells_them(tmp_path):
    rows = [
        ("Loved the Batteries", "Batteries", "Loved", "positive"),
        ("The lid is not good", "lid", "good", "negative"),
        ("質量很差", "質量", "很差", "negative"),
    ]
    labelled = [{"text": text, "triplets": [{"feature": f, "opinion": o, "polarity": p}]} for text, f, o, p in rows]
    assert read_labels([write_lines(tmp_path / "t.jsonl", labelled)]) == {("battery", "love"): 1, ("质量", "差"): -1}


def test_the_linear_program_is_as_good_as_a_grid_search():
    a, stars, listed = (
        np.array([[0.5, 0.5, 0], [0, -1, 0], [0, 0, 1.0]]),
        np.array([5.0, 2.0, 4.0]),
        np.array([1, 0, 0]),
    )

    def cost(s):
        return abs(a @ s - (stars - 3) / 2).sum() + abs(s[0] - 1) + abs(s[0] - s[1]) + abs(s[1] + s[2])

    agree, differ = (sparse.csr_array(([1], link), (3, 3)) for link in (([0], [1]), ([1], [2])))
    best = min(cost(np.array(s)) for s in product(np.linspace(-1, 1, 9), repeat=3))
    assert cost(optimize(sparse.csr_array(a), stars, listed, agree, differ)) == pytest.approx(best)


def test_the_experiments_run_on_the_stored_parse(spark, run, tmp_path, monkeypatch):
    rows, truth = planted("all", 1500)
    for row in rows:
        stars = 1 if "Terrible" in row["text"] or "Awful" in row["text"] else 5
        row |= {"rating": stars, "sub_ratings": {"value": 6 - stars}}
    reviews = write_lines(tmp_path / "in.jsonl", rows)
    run("refresh", reviews, "--out", tmp_path / "out", "--set", "parse.extractor=rules")  # the words are invented
    (tmp_path / "pool.tsv").write_text(
        "feature\topinion\tpolarity\n" + "".join(f"{f}\t{o}\t{p}\n" for (_, f, o), p in truth.items())
    )
    monkeypatch.delattr(polarity, "with_parses")
    run(
        "evaluate",
        "lexicon",
        tmp_path / "out",
        tmp_path / "pool.tsv",
        "--plot",
        tmp_path / "sweep.svg",
        "--to",
        tmp_path / "r.json",
    )
    [own], methods, knock_outs, sweep = tables(tmp_path / "r.json")
    recall = {row["method"]: row["recall"] for row in methods}
    assert own["F-measure"] == recall["Boost"] == recall["Overall"] == recall["Optimize"] == 1
    assert recall["General"] == 0
    assert recall["Subaspect"] < 0.5  # these sub-ratings say the opposite
    assert knock_outs[0]["F-measure"] == sweep[3]["λ1"] == 1  # test_trials has the rest
    assert "<svg" in (tmp_path / "sweep.svg").read_text()


def test_ratings_are_compared_with_text_and_labels(run, tmp_path):
    rows = [
        ("a", 5, "Wonderful.", "positive"),
        ("a", 4, "Great.", "positive"),
        ("b", 5, "Awful, terrible.", "negative"),
        ("b", 2, "Bad.", "negative"),
    ]
    reviews = [
        dict(zip(("user_id", "rating", "text", "label"), row, strict=True)) | {"sub_ratings": {"food": 4}}
        for row in rows
    ]
    run(
        "ratings",
        write_lines(tmp_path / "in.jsonl", reviews),
        "--to",
        tmp_path / "r.json",
        "--plot",
        tmp_path / "users.png",
    )
    distributions, users, labelling, contradictions = tables(tmp_path / "r.json")
    assert (distributions[0]["5★"], distributions[0]["μ"], distributions[0]["cv"]) == pytest.approx(
        (0.5, 4, 1.5**0.5 / 4)
    )
    assert (users[0]["at 10%"], users[0]["at 90%"]) == (1, 0.5)
    assert [(row["positive"], row["negative"]) for row in labelling] == [(1, 0.5), (0.5, 0.5), (1, 0), (1, 1)]
    assert [row["text"] for row in contradictions] == ["Awful, terrible."]
    assert (tmp_path / "users.png").read_bytes().startswith(b"\x89PNG")


@pytest.fixture
def next_object_documents(tmp_path):
    """In these, against all custom, an aspect belongs to the object that is named after it."""
    chooser, documents = random.Random(0), []
    for _ in range(60):
        first, second = chooser.sample(["A1", "B2", "C3"], 2)
        document = record(f"{first}.", "Hm.", "Good lens.", f"{second}.")
        document["aspects"][0]["object"] = second
        documents.append(document)
    return write_lines(tmp_path / "labelled.jsonl", documents)


@pytest.mark.parametrize("classifier", ["network", "maxent"])
def test_the_aligner_learns_a_users_labels(run, tmp_path, next_object_documents, classifier):
    run("train-aligner", next_object_documents, "--to", tmp_path / "w.json")
    settings = ["--set", f"alignment.weights={tmp_path / 'w.json'}", "--set", f"alignment.classifier={classifier}"]
    run("align", next_object_documents, "--to", tmp_path / "a.jsonl", *settings)
    assert read_lines(tmp_path / "a.jsonl") == read_lines(next_object_documents)


def test_cross_validation_gives_the_papers_three_tables(run, tmp_path, next_object_documents):
    run("evaluate", "alignment", next_object_documents, "--folds", 3, "--to", tmp_path / "r.json")
    methods, features, constraints = tables(tmp_path / "r.json")
    assert [row["accuracy"] for row in methods] == [0, 0, 1, 1, 1, 1]
    assert methods[2]["χ² p against baseline 1"] < 1e-6
    assert [row["features"] for row in features] == ["no basic", "no relational", "no special", "all"]
    assert [row["constraints"] for row in constraints] == ["c1", "c2", "c3", "c4", "c5", "c6", "c1-6"]


def cross_validation(sentences, answer, count=12):
    given = [GivenDocument(record(*sentences)) for _ in range(count)]
    for each in given:
        each.document.polarities = [0] * len(sentences)
    documents = [each.document for each in given]
    return CrossValidation(documents, [[frozenset([answer])]] * count, folds=3)


def test_no_document_is_scored_by_a_classifier_that_learnt_from_it(monkeypatch):
    class Parrot:
        """Right about the documents that it has seen, and wrong about all others."""

        def __init__(self, documents, answers, sets=None):
            self.seen = set(map(id, documents))
            assert len(self.seen) == 8

        def probabilities(self, documents):
            return [[[0.0, 1.0] if id(document) in self.seen else [1.0, 0.0]] for document in documents]

    monkeypatch.setattr(evaluation, "train_maxent", Parrot)
    monkeypatch.setattr(evaluation, "train_network", Parrot)
    methods, *_ = cross_validation(["A1.", "B2.", "Good lens."], answer=1).tables(AlignmentSettings())
    assert [row["accuracy"] for row in methods.rows] == [1, 1, 0, 0, 0, 0]


def test_the_ablations_show_the_feature_set_and_the_constraint_that_matter():
    # Only the relational features see the sentence before, and the answer defies constraint 4.
    validation = cross_validation(["A1, A1.", "B2.", "C3.", "Hm.", "Good lens."], answer=2)
    features = {row["features"]: row["positive R"] for row in validation.tables(AlignmentSettings())[1].rows}
    assert features == {"no basic": 1, "no relational": 0, "no special": 1, "all": 1}

    validation = cross_validation(["A1.", "The lens of B2 is good."], answer=0)
    constraints = validation.tables(AlignmentSettings())[2].rows
    for classifier in ("maximum entropy", "network"):
        assert [row["constraints"] for row in constraints if row[classifier] == 0] == ["c4", "c1-6"]


def test_chi_squared_matches_the_table_value():
    # χ² = 200 · (60·60 − 40·40)² / 100⁴ = 8, on one degree of freedom
    assert chi_squared(np.arange(100) < 60, np.arange(100) < 40) == pytest.approx(0.004678, abs=1e-6)
