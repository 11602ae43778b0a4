import json

import pyarrow.parquet as pq
import pytest

from aspectlex.base.errors import UserError
from aspectlex.store.folder import Store
from aspectlex.store.forgotten import Forgotten, Requests, hashed
from aspectlex.store.runs import Run
from conftest import BY_CATEGORY, SAMPLE, read_lines, write_lines
from store.released import unpack

SECRET = "zorp"
HERS = [
    {"review_id": f"{SECRET}{n}", "user_id": f"{SECRET} smith", "category": "phones", "item_id": "p1", "text": text}
    for n, text in enumerate(
        [f"The price is high for {SECRET}.", f"The {SECRET} is terrible.", f"Très {SECRET} ни о чём"]
    )
]


def holding(out, text):
    def content(path):
        return str(pq.read_table(path).to_pylist()) if path.suffix == ".parquet" else str(path.read_bytes())

    return [path for path in out.rglob("*") if path.is_file() and text in content(path)]


def test_a_person_leaves_every_run_and_cannot_come_back(spark, run, refusal, tmp_path, monkeypatch):
    """The first two runs are an earlier release's, and the second shares files with the first."""
    out, review = unpack(tmp_path) / "store", read_lines(SAMPLE)[0]
    night = tmp_path / "night.jsonl"
    write_lines(night, [*HERS, HERS[0] | {"date": "2001-01-01"}])
    appending = ["refresh", night, "--out", out, "--append", "--lexicon", out, *BY_CATEGORY]
    run(*appending)
    assert {path.parent.name for path in holding(out, SECRET)} >= {"corpus", "mentions", "rejects", "summary"}
    names = Store(str(out)).names()
    before = {name: Run(f"{out}/runs/{name}").table("mentions").to_pylist() for name in names}

    (users := tmp_path / "users.txt").write_text(f"{SECRET} smith\nnobody\n")
    forgetting = ["forget", out, "--users-from", users, "--review", review["review_id"]]
    with monkeypatch.context() as patch:
        written = []

        def fail_on_the_second(store, folder, location, *rest, write=Store.write_whole, **options):
            written.extend([location] * location.endswith("manifest.json"))
            if len(written) == 2:
                raise OSError("killed")
            write(store, folder, location, *rest, **options)

        patch.setattr(Store, "write_whole", fail_on_the_second)
        refusal(*forgetting)
    assert "forget" in refusal("rollback", out)
    assert "kept out too: nobody" in run(*forgetting)

    assert not holding(out, SECRET)
    for name in names:
        after = Run(f"{out}/runs/{name}")
        kept = [m for m in before[name] if m["review_id"] != review["review_id"] and SECRET not in m["review_id"]]
        assert sorted(after.table("mentions").to_pylist(), key=repr) == sorted(kept, key=repr)
        for table in ("corpus", "reviews"):
            assert review["review_id"] not in after.table(table)["review_id"].to_pylist()
        summary = pq.read_table(f"{after.location}/summary")
        assert sum(summary["positive"].to_pylist() + summary["negative"].to_pylist()) == sum(m["counted"] for m in kept)

    write_lines(
        night, [*HERS, HERS[1] | {"user_id": None}, review, {"category": "phones", "text": "The price is low."}]
    )
    with night.open("a") as file:
        file.write(json.dumps(HERS[0])[:-3])
    run(*appending)
    counts = Run(str(out)).state.counts
    assert (counts.rejects["forgotten"], counts.added) == (5, 1)
    assert not holding(out, SECRET)


def test_a_damaged_request_is_never_passed_over(tmp_path):
    with Store.locked(str(tmp_path), 60) as store:
        for user in ("ann", "bo", "ann"):
            Requests(store).add(Forgotten(users=hashed([user])))
        assert Requests(store).all().users == hashed(["ann", "bo"])
        paths = sorted(tmp_path.glob("forgotten/*"))
        assert len(paths) == 2
        paths[0].write_text("{")
        with pytest.raises(UserError, match="could come back"):
            Requests(store).all()
