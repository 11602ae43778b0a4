import pickle
import random
import re
from collections import Counter
from urllib.parse import unquote

import openpyxl
import pyarrow as pa
import pytest

from aspectlex.base import writing
from aspectlex.outputs.exports.formats import FORMATS
from aspectlex.outputs.exports.spool import Opinion, Spool
from aspectlex.reading.files import file_records
from conftest import SAMPLE, read_lines, write_lines

HELD_OUT = [
    {"user": "a,1", "asin": "x:1", "rating": 2, "date": "2024-01-01", "text": "The price is high."},
    {
        "user": "a,1",
        "asin": "x:1",
        "rating": 5,
        "date": "2024-02-01",
        "title": "Good\n</DOC>",
        "text": "The speaker is loud.",
    },
    {"user": "b", "asin": "x:1", "rating": 3, "text": "We went home."},
    {"asin": "y", "rating": 3, "text": "The price is high."},
]


@pytest.fixture
def export(run, demo_out, tmp_path):
    def held_out(name, *options):
        reviews = ["--reviews", write_lines(tmp_path / "test.jsonl", HELD_OUT), "--domain", "phones"]
        return run("export", demo_out, "--format", name, "--to", tmp_path / "to", *reviews, *options), tmp_path / "to"

    return held_out


def spooled(pairs, opinions=()):
    spool, count = Spool(), len(pairs)
    columns = {"user_id": [user for user, _ in pairs], "item_id": [item for _, item in pairs], "digest": range(count)}
    nulls = dict.fromkeys(("review_id", "date", "row_hash", "title", "text"), pa.nulls(count, pa.string()))
    spool.add(pa.record_batch(columns | nulls | {"rating": [4.0] * count}), [opinions] * count)
    return spool


def test_cornac_merges_a_users_reviews_of_an_item(export):
    printed, folder = export("cornac")
    assert "Dropped 2 (1 with no user, 1 with no opinions). Merged 1" in printed
    assert (folder / "sentiment.txt").read_text() == "a%2C1,x%3A1,price:high:-1,speaker:loud:1\n"
    assert (folder / "rating.txt").read_text() == "a%2C1,x%3A1,5.0\n"


def test_cornac_names_keep_their_separators(tmp_path):
    FORMATS["cornac"].write(spooled([("u", "i")], [Opinion("16:9 screen, 100%", "1,5x", "", -1)]), str(tmp_path))
    [triple] = (tmp_path / "sentiment.txt").read_text().strip().split(",")[2:]
    assert list(map(unquote, triple.split(":"))) == ["16:9 screen, 100%", "1,5x", "-1"]


def test_the_pickles_are_plain_lists(export):
    guide = pickle.loads(export("sentires-guide")[1].read_bytes())
    assert guide[0] == {
        "user": "a,1", "item": "x:1", "rating": 2, "text": "The price is high.",
        "sentence": [("price", "high", "The price is high.", -1)],
    }  # fmt: skip
    assert [len(review["sentence"]) for review in guide] == [1, 1, 0]
    content = export("peter")[1].read_bytes()
    assert [review["template"] for review in pickle.loads(content)] == [review["sentence"][0] for review in guide[:2]]
    assert b"aspectlex" not in content


def test_sentires_input_reads_back(export):
    found = sorted((r.fields["title"], r.fields["text"]) for r in file_records([str(export("sentires-input")[1])]))
    assert found == sorted((r.get("title", "").replace("\n<", " &lt;"), r["text"]) for r in HELD_OUT)


def test_sentires_profiles(export):
    folder = export("sentires-profile")[1]
    assert (
        folder / "pos.profile"
    ).read_text() == "e\t1\tx:1\t1\nf\t\tspeaker\no\t\t\tloud\t1\nc\t\t\t\tThe speaker is loud. (1)\n"
    assert re.findall(r"^e\t\d\t(\S+)", (folder / "neg.profile").read_text(), re.MULTILINE) == ["x:1", "y"]


def test_the_sentires_lexicon_counts_word_orders(run, demo_out, demo_run, tmp_path):
    run("export", demo_out, "--format", "sentires-lexicon", "--domain", "phones", "--to", tmp_path / "l.txt")
    uses = [
        m
        for m in demo_run.table("mentions").to_pylist()
        if (m["domain"], m["feature"], m["opinion"]) == ("phones", "price", "high")
    ]
    first = sum(m["sentence"].index("price") < m["sentence"].index("high") for m in uses)
    assert f"[-1]\tprice|high\t{first}\t{len(uses) - first}" in (tmp_path / "l.txt").read_text().splitlines()


def test_the_runs_own_reviews_export_with_its_mentions(run, demo_out, demo_run, tmp_path):
    run("export", demo_out, "--format", "sentires-guide", "--to", tmp_path / "r.pickle")
    exported = pickle.loads((tmp_path / "r.pickle").read_bytes())
    own = [m for m in demo_run.table("mentions").to_pylist() if m["object_id"] == m["item_id"]]
    assert len(exported) == len(read_lines(SAMPLE))
    assert Counter((r["user"], *s[:3]) for r in exported for s in r["sentence"]) == Counter(
        (m["user_id"], m["feature"], m["opinion"], m["sentence"])
        for m in own
        if m["polarity"] != "neutral" and m["feature"] != "(overall)"
    )


@pytest.mark.parametrize("seed", range(5))
def test_minimum_counts_leave_the_largest_core(seed):
    chooser = random.Random(seed)
    left = pairs = [(f"u{chooser.randrange(40)}", f"i{chooser.randrange(25)}") for _ in range(110)]
    while short := next(
        (p for p in left if sum(u == p[0] for u, _ in left) < 3 or sum(i == p[1] for _, i in left) < 3), None
    ):
        left = [pair for pair in left if pair != short]
    (spool := spooled(pairs)).keep_core(3, 3)
    assert [(review.user, review.item) for review in spool] == sorted(left)
    assert spool.dropped.total() == len(pairs) - len(left)


def test_a_workbook_keeps_text_as_text_and_spills_onto_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_SHEET_ROWS", 3)
    texts = ["=1+1", "{=A1}", "价格很高", "007", "http://a.example", "<r>x</r>"]
    table = pa.table({"text": texts, "score": [0.5] * 6, "span": [[1, 2]] * 6})
    writing.write_table(str(tmp_path / "t.xlsx"), table.schema, table.to_batches(2))
    rows = [row for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx") for row in sheet.iter_rows(min_row=2)]
    assert [(a.value.strip(), a.data_type, b.value, c.value) for a, b, c in rows] == [
        (t, "s", 0.5, "[1, 2]") for t in texts
    ]
