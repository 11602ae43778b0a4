import random

from aspectlex.base.conventions import Conventions
from aspectlex.base.settings import InputSettings
from aspectlex.reading.plan import plan_of
from aspectlex.reading.records import Record
from aspectlex.reading.reviews import review_batches
from aspectlex.reading.survey import Survey, survey_of

SETTINGS = InputSettings()
ROWS = [{"id": f"a{n}", "text": "Good", "rating": 4, "date": "01/02/2024"} for n in range(1200)]
ROWS += [{"id": f"b{n}", "text": "Good", "rating": 7 + n % 4, "date": "25/02/2024"} for n in range(600)]


def read(files, stored=None, origin=lambda name: "folder"):
    """Each file is surveyed alone, as by a task. Gives the rows by id, and the plan."""
    records = {name: [Record(name, 0, row, origin=origin(name)) for row in rows] for name, rows in files.items()}
    survey = Survey()
    for share in records.values():
        survey.add(survey_of(share, SETTINGS))
    plan = plan_of(survey, SETTINGS, stored)
    rows = (row for share in records.values() for b in review_batches(share, SETTINGS, plan) for row in b.to_pylist())
    return {row["review_id"]: row for row in rows}, plan


def values(rows):
    return {name: (row["rating"], str(row["date"])) for name, row in rows.items()}


def test_no_order_or_split_changes_a_rating_or_a_date():
    whole = values(read({"a": ROWS})[0])
    assert whole["a0"] == (2, "2024-02-01")
    shuffled = random.Random(0).sample(ROWS, len(ROWS))
    for files in ({"a": ROWS[::-1]}, {"a": ROWS[:1000], "b": ROWS[1000:]}, {"a": shuffled[:3], "b": shuffled[3:]}):
        assert values(read(files)[0]) == whole


def test_inputs_that_are_named_apart_may_differ_in_scale():
    rows, _ = read({"five": ROWS[:100], "few": ROWS[100:102], "ten": ROWS[1200:]}, origin=str)
    assert [rows[name]["rating"] for name in ("a0", "a100", "b1")] == [4, 2, 4]


def test_a_night_keeps_what_was_decided():
    assert values(read({"night": ROWS[:50]}, read({"a": ROWS})[1].conventions)[0])["a0"] == (2, "2024-02-01")
    first = Conventions.described_in(["text, rating ← Reviewer Score, date (ratings out of 10)", "text, rating"])
    assert first.rating_scales == {"reviewerscore": 10}

    long = {"id": "1", "Review": "Never", "Story": "The seat would not recline and the meal came cold"}
    night, _ = read({"night": [long | {"Story": "Awful"}]}, read({"a": [long]})[1].conventions)
    assert (night["1"]["title"], night["1"]["text"]) == ("Never", "Awful")


def test_a_night_knows_the_id_that_a_row_had_with_fewer_columns():
    [before] = read({"a": [{"text": "A long night"}]})[0]
    row = {"Review": "A long night", "Full Review": "The seat would not recline at all, so I sat up", "App": "Rail"}
    [(now, found)] = read({"night": [row]}, Conventions())[0].items()
    assert found["_other_ids"][0] == now != before
    assert before in found["_other_ids"]
