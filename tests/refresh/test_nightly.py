"""A night's refresh into yesterday's folder, checked against a run from nothing."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from aspectlex.base.settings import ParseSettings
from aspectlex.refresh import parse
from aspectlex.spark import matrices, tables
from aspectlex.store.runs import Run, parquet_batches
from aspectlex.text import versions
from conftest import BY_CATEGORY, PRODUCTS, ROOT, SAMPLE, manifest, read_lines, results, write_lines

DEMO = ["--products", PRODUCTS, *BY_CATEGORY]
ROWS = read_lines(SAMPLE)
NEW = [
    {
        "review_id": "n1",
        "category": "phones",
        "item_id": "p1",
        "date": "2026-01-05",
        "text": "The price is high, zorp.",
    },
    {"review_id": "n2", "category": "phones", "item_id": "p2", "date": "2025-04-09", "text": "价格很高。", "rating": 2},
]
EDITED = [ROWS[1] | {"text": "The speaker is terrible."}, ROWS[2] | {"rating": 1, "item_id": "p1"}]


@pytest.fixture
def refresh(spark, run, tmp_path):
    def night(out, rows, *options):
        run("refresh", write_lines(tmp_path / "in.jsonl", rows), "--out", out, *DEMO, *options)
        return manifest(out)

    return night


@pytest.fixture
def kept_topics(run, demo_out, tmp_path):
    run("topics", demo_out, "--to", tmp_path / "kept.toml")
    return ["--topics", tmp_path / "kept.toml"]


def stored_anywhere(out, text):
    tables = (str(pq.read_table(path).to_pylist()) for path in out.rglob("part-*.parquet"))
    return any(text in content for content in (*tables, *(path.read_text() for path in out.rglob("report.html"))))


def test_lexicons_that_are_solved_in_several_rounds_are_the_same(refresh, demo_out, tmp_path, monkeypatch):
    monkeypatch.setattr(matrices, "_NODES_COLLECTED", 1)
    monkeypatch.setitem(tables._PARQUET, "parquet.block.size", "1000")
    refresh(tmp_path / "out", ROWS)
    assert results(tmp_path / "out") == results(demo_out)

    run = Run(str(tmp_path / "out"))
    every, some = (
        [
            domain
            for batch in parquet_batches(run.files, run.table_files("matrices"), domains=own)
            for domain in batch[1]
        ]
        for own in (None, {"restaurants"})
    )
    assert every.count(pa.scalar("restaurants")) == some.count(pa.scalar("restaurants")) <= len(some) < len(every)


def test_a_second_night_parses_only_new_texts_and_forgets_deleted_ones(refresh, demo_copy, kept_topics, tmp_path):
    tonight = [*EDITED, *ROWS[3:], *NEW]
    second = refresh(demo_copy, tonight)
    assert second["counts"]["parsed"] == 3  # a changed rating or item needs no parse
    refresh(tmp_path / "fresh", tonight, *kept_topics)
    assert results(demo_copy) == results(tmp_path / "fresh")

    (notes := Path(Run(str(demo_copy)).location) / "mentions" / "notes.txt").write_text("mine")
    (folder := demo_copy / "runs" / "my experiment").mkdir()
    third = refresh(demo_copy, tonight[:-2], "--set", "store.keep_runs=1")
    assert third["counts"]["parsed"] == 0
    assert not stored_anywhere(demo_copy, "zorp")
    assert stored_anywhere(tmp_path / "fresh", "zorp")
    assert (notes.read_text(), folder.exists()) == ("mine", True)
    assert [path.name for path in notes.parent.iterdir()] == ["notes.txt"]
    assert not (notes.parent.parent / "manifest.json").exists()


@pytest.mark.parametrize(
    ("setting", "redone"),
    [
        ("gate.min_reviews=5", set()),
        ("alignment.time_limit=9.0", {"mentions", "summary"}),
        ("objective.reviews=2.0", {"entries", "mentions", "summary"}),
        ("pairs.min_count=20", {"pairs", "matrices", "entries", "mentions", "summary"}),
    ],
)
def test_a_changed_setting_redoes_exactly_what_depends_on_it(refresh, demo_copy, setting, redone):
    before = results(demo_copy)
    state = refresh(demo_copy, ROWS, "--set", setting, "--force")
    # The first night found its topics, and the second is given them.
    assert (state["counts"]["parsed"], set(state["steps"]) - set(state["reused"])) == (0, {"learnt_topics", *redone})
    assert (results(demo_copy) == before) == ("entries" not in redone)
    assert pq.read_table(f"{Run(str(demo_copy)).location}/reviews").num_rows == len(ROWS)


@pytest.mark.parametrize(("rows", "options"), [(ROWS, []), (ROWS[:1], ["--append"])], ids=["whole", "appended"])
def test_a_new_english_parser_leaves_chinese_parses_alone(refresh, demo_copy, monkeypatch, rows, options):
    before, parsers = results(demo_copy), versions.parser_fingerprints(ParseSettings()) | {"en": "another"}
    monkeypatch.setattr(parse, "parser_fingerprints", lambda _: parsers)
    assert refresh(demo_copy, rows, *options)["counts"]["parsed"] == sum(row["text"].isascii() for row in ROWS)
    assert results(demo_copy) == before


def test_appending_equals_a_refresh_of_everything(refresh, refusal, demo_copy, kept_topics, tmp_path):
    state = refresh(demo_copy, [*EDITED, *NEW, ROWS[5], {"review_id": ROWS[0]["review_id"], "text": ""}], "--append")
    assert [state["counts"][name] for name in ("rows", "reviews", "corpus", "parsed")] == [6, 5, 481, 3]
    refresh(tmp_path / "fresh", [*EDITED, *ROWS[3:], *NEW], *kept_topics)
    assert results(demo_copy) == results(tmp_path / "fresh")
    assert "input.domain_column" in refusal("refresh", SAMPLE, "--out", demo_copy, "--append")


def test_appending_under_a_frozen_lexicon_rewrites_only_what_changed(
    refresh, demo_copy, demo_out, tmp_path, monkeypatch
):
    first, frozen = manifest(demo_copy), ["--append", "--lexicon", demo_copy, "--set", "store.keep_runs=1"]
    second = refresh(demo_copy, NEW[:1], *frozen)
    assert first["files"]["lexicon"] == second["files"]["lexicon"]
    for table in ("corpus", "mentions", "reviews", "summary"):
        assert set(first["files"][table]) < set(second["files"][table]), table
    assert len(Run(str(demo_copy)).table("reviews")) == 481  # the expired run's files are still there

    monkeypatch.setattr(tables, "_MOST_SMALL_FILES", 1)
    third = refresh(demo_copy, [NEW[1], *EDITED, NEW[0] | {"text": ""}], *frozen)
    for table in ("corpus", "mentions", "reviews"):
        assert not set(second["files"][table]) & set(third["files"][table]), table
    assert not stored_anywhere(demo_copy, "zorp")
    refresh(tmp_path / "fresh", [ROWS[0], *EDITED, *ROWS[3:], NEW[1]], "--lexicon", demo_out)
    assert results(demo_copy) | {"lexicon": None} == results(tmp_path / "fresh") | {"lexicon": None}
    assert Run(str(demo_copy)).model.entries() == Run(demo_out).model.entries()


def test_a_frozen_lexicon_loses_only_the_examples_of_deleted_reviews(refresh, demo_copy):
    def examples():
        entries = Run(str(demo_copy)).table("lexicon").to_pylist()
        return [list(zip(entry["examples"], entry["example_spans"], strict=True)) for entry in entries]

    before = examples()
    sentence = before[0][0][0]
    deleted = [row | {"text": ""} for row in ROWS if sentence in row["text"]]
    refresh(demo_copy, deleted, "--append", "--lexicon", demo_copy, "--set", "store.keep_runs=1")
    lost = {text for own in before for text, _ in own if any(text in r["text"] for r in ROWS if sentence in r["text"])}
    gone = {
        text for old, new in zip(before, examples(), strict=True) for text, spans in old if (text, spans) not in new
    }
    assert sentence in gone <= lost
    assert examples() == [[example for example in own if example[0] not in gone] for own in before]
    assert not stored_anywhere(demo_copy, sentence)


def test_a_domain_too_small_for_a_lexicon_is_still_reported(refresh, tmp_path):
    lonely = {"category": "kites", "text": "The string is terrible."}
    assert refresh(tmp_path / "out", [*ROWS, lonely])["lexicons"][-1]["domain"] == "kites"
    assert [m["polarity"] for m in results(tmp_path / "out")["mentions"] if m["domain"] == "kites"] == ["negative"]


def test_the_gate_holds_back_a_collapse_until_forced(refresh, run, refusal, demo_copy, tmp_path):
    yesterday, summary = manifest(demo_copy)["run"], tmp_path / "summary.json"
    half = write_lines(tmp_path / "half.jsonl", [r for n, r in enumerate(ROWS) if r["category"] == "phones" or n % 2])
    held = refusal("refresh", half, "--out", demo_copy, *DEMO, "--summary", summary, status=3)
    assert "en/restaurants fell from 160 to 80 reviews" in held
    assert json.loads(summary.read_text()).items() >= {"status": "held", "exit_code": 3}.items()

    strict = ["refresh", SAMPLE, "--out", demo_copy, *DEMO, "--set", "pairs.min_count=33", "--summary", summary]
    assert "7 to 0 negative pairs" in refusal(*strict, status=3)
    assert manifest(demo_copy)["run"] == yesterday
    assert "0 flipped" in run("diff", json.loads(summary.read_text())["location"])
    run(*strict, "--force")
    outcome = json.loads(summary.read_text())
    assert (outcome["status"], outcome["run"]) == ("published", manifest(demo_copy)["run"])
    assert "mentions" in outcome["reused"]

    assert yesterday in run("rollback", demo_copy)
    assert manifest(demo_copy)["run"] == yesterday
    assert "no run from before" in refusal("rollback", demo_copy)
    run("rollback", demo_copy, "--to", outcome["run"])
    assert manifest(demo_copy)["run"] == outcome["run"]


def test_overrides_apply_to_the_run_and_to_annotate(refresh, run, demo_copy, tmp_path):
    overrides = tmp_path / "overrides.toml"
    overrides.write_text(
        'block = ["Vibrations"]\nadd = ["hinge"]\n[merge]\nsound = ["speaker"]\n'
        '[domain.phones.polarity]\nprice = { high = "positive" }\nstrap = { wide = "negative" }'
    )
    hinges = [{"category": "phones", "text": f"The hinge is stiff, {n}."} for n in range(3)]
    refresh(demo_copy, ROWS + hinges, "--overrides", overrides)
    tonight = Run(str(demo_copy))
    found = {(e["feature"], e["opinion"]): e["polarity"] for e in tonight.table("lexicon").to_pylist()}
    assert (found["price", "high"], found["sound", "loud"]) == ("positive", "positive")
    assert ("strap", "wide") not in found
    assert tonight.state.unmatched_overrides == ["domain.phones.polarity (strap, wide)"]
    assert ("hinge", "stiff") in found
    for table in ("lexicon", "mentions", "summary"):
        assert not {"vibration", "speaker"} & set(tonight.table(table)["feature"].to_pylist())
    changed = run("diff", demo_copy, "--limit", 99)
    assert "flipped en/phones (price, high): negative → positive" in changed
    assert "gone    en/phones (speaker, loud)" in changed
    assert "new     en/phones (sound, loud)" in changed

    review = write_lines(tmp_path / "one.jsonl", [{"text": "The strap is wide. The speaker is loud. Awful vibration."}])
    run("annotate", review, "--lexicon", demo_copy, "--domain", "phones", "--to", tmp_path / "a.jsonl")
    mentions = read_lines(tmp_path / "a.jsonl")[0]["mentions"]
    assert [(m["feature"], m["polarity"]) for m in mentions] == [("strap", "negative"), ("sound", "positive")]


def test_damaged_files_are_made_again_unless_reviews_would_be_lost(refresh, refusal, demo_copy, demo_out):
    stored = Run(str(demo_copy))
    for number, table in enumerate(sorted(stored.state.files)):
        path = Path(stored.table_files(table)[0])
        path.unlink() if number % 2 else path.write_bytes(path.read_bytes()[:100])
    assert "appending would lose" in refusal("refresh", SAMPLE, "--out", demo_copy, *DEMO, "--append")
    assert "--products again" in refusal("refresh", SAMPLE, "--out", demo_copy, *BY_CATEGORY)
    assert refresh(demo_copy, ROWS)["reused"] == []
    assert results(demo_copy) == results(demo_out)


def test_each_stage_can_be_its_own_job(spark, run, refusal, demo_out, tmp_path):
    arguments = ["refresh", SAMPLE, "--out", tmp_path / "out", *DEMO, "--stage"]
    assert "submit the parse stage" in refusal(*arguments, "learn")
    run(*arguments, "parse")
    assert "its learn stage" in refusal(*arguments, "align")
    for stage in ("learn", "align", "align", "publish"):
        assert not (tmp_path / "out" / "current").exists()
        run(*arguments, stage)
        assert f'"--stage={stage}"' in (ROOT / "jobs" / f"{stage}.py").read_text()
    assert results(tmp_path / "out") == results(demo_out)


def test_a_failure_mid_parse_keeps_what_was_committed(refresh, refusal, demo_out, tmp_path, monkeypatch):
    add, written = tables.Tables.add, []

    def failing(self, table, *arguments, **options):
        if table == "corpus" and len(written) == 1:
            raise OSError("No space left on device")
        paths = add(self, table, *arguments, **options)
        written.extend(
            [sum(pq.read_metadata(tmp_path / "out" / "runs" / p).num_rows for p in paths)] * (table == "corpus")
        )
        return paths

    with monkeypatch.context() as patch:
        patch.setattr(tables.Tables, "add", failing)
        assert "No space" in refusal(
            "refresh", SAMPLE, "--out", tmp_path / "out", *DEMO, "--set", "store.commit_every=60"
        )
    assert 0 < refresh(tmp_path / "out", ROWS)["counts"]["parsed"] <= len(ROWS) - written[0]
    assert results(tmp_path / "out") == results(demo_out)
    assert len(list((tmp_path / "out" / "runs").iterdir())) == 1
