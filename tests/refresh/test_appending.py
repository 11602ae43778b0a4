"""Appended nights, against a plain dictionary."""

import random
from collections import Counter

from aspectlex.refresh import pipeline
from aspectlex.store.runs import Run
from conftest import write_lines

IDS = [f"r{n}" for n in range(120)]
DATES = [None, "2001-01-01", "2024-06-01", "2025-06-01"]


def random_night(draw, night):
    """Each id has a sequence of its own, so that a few nights try many."""
    rows = []
    for review_id in IDS:
        dates = draw.sample(DATES, draw.choice([0, 1, 1, 2]))
        edits = [
            {"text": f"The lid is great in night {night}, take {n}.", "date": date} for n, date in enumerate(dates)
        ]
        deletions = [{}, {"text": ""}, {"date": draw.choice(DATES[1:])}]
        rejected = [{"rating": 3}, {"kommentar": "The lid is bad."}, {"text": "Крышка совсем не закрывается"}]
        extra = [draw.choice(kind) for kind in (deletions, rejected) if draw.random() < 0.3]
        rows += [{"review_id": review_id} | row for row in edits + extra]
    draw.shuffle(rows)
    return rows


def apply(stored, rows):
    effects = Counter()
    for review_id in IDS:
        own = [row for row in rows if row["review_id"] == review_id]
        edits = [row for row in own if "lid" in row.get("text", "")]
        changes = [(row["date"] or "", 0, row) for row in sorted(edits, key=lambda row: row["date"] or "")[-1:]]
        deletions = [row for row in own if row.get("text") == "" or row.keys() <= {"review_id", "date"}]
        changes += [(row.get("date", "9999"), 1, None) for row in deletions]
        stored_date = stored.get(review_id, {}).get("date") or ""
        if changes := [change for change in changes if not "" < change[0] < stored_date]:
            if row := max(changes)[2]:
                effects["replaced" if review_id in stored else "added"] += 1
                stored[review_id] = row
            elif stored.pop(review_id, None):
                effects["deleted"] += 1
    return effects


def test_random_nights_equal_a_dictionary(spark, run, tmp_path, monkeypatch):
    # Only the parse stage is under test, so each night is published straight after it.
    def publish(job):
        job.draft.finish()
        job.draft.store.point_to(job.draft.name)

    monkeypatch.setattr(pipeline, "_STAGES", pipeline._STAGES | {"learn": id, "align": id, "publish": publish})
    draw, out, anonymous = random.Random(7), tmp_path / "out", {"text": "Great battery"}

    def night(path, *options):
        run("refresh", path, "--out", out, "--no-products", "--force", *options)
        current = Run(str(out))
        rows = current.table("corpus", ["review_id", "text"]).to_pylist()
        assert {r["review_id"]: r["text"] for r in rows if r["review_id"] in IDS} == {
            review_id: row["text"] for review_id, row in stored.items()
        }
        counts = current.state.counts
        return Counter(added=counts.added, replaced=counts.replaced, deleted=counts.deleted), len(rows) - len(stored)

    stored = {i: {"review_id": i, "text": "The lid is great.", "date": draw.choice(DATES)} for i in IDS[::2]}
    night(write_lines(tmp_path / "in.jsonl", [*stored.values(), anonymous]))
    for number in (1, 2):
        effects = apply(stored, rows := random_night(draw, number))
        assert min(effects.values()) > 3
        path = write_lines(tmp_path / "in.jsonl", [*rows, anonymous, anonymous])
        assert night(path, "--append") == (effects + Counter(added=2), 1 + 2 * number)
    apply(stored, rows)
    assert night(path, "--append")[1] == 5  # the same file again is a retry
    assert night(write_lines(tmp_path / "empty.jsonl", []), "--append") == (Counter(), 5)


def test_appending_to_a_mistyped_folder_is_refused(spark, refusal, tmp_path):
    night = write_lines(tmp_path / "in.jsonl", [{"text": "The lid is great."}])
    assert "no run to append to" in refusal("refresh", night, "--out", tmp_path / "typo", "--append")
    assert not (tmp_path / "typo").exists()
