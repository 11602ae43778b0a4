import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from alignment.test_constraints import record
from aspectlex.base.schemas import MENTION_FIELDS
from aspectlex.base.settings import load_settings, setting_names
from aspectlex.base.writing import write_table
from aspectlex.cli import export
from aspectlex.outputs.exports.formats import FORMATS
from conftest import ROOT, SAMPLE, read_lines, write_lines

NO_JAVA = os.environ | {"JAVA_HOME": "/nonexistent"}


def test_annotate_needs_no_spark_and_agrees_with_the_refresh(demo_out, demo_run, tmp_path):
    """It takes the catalogue from the run."""
    script = "import sys; from aspectlex.cli import main; assert main() == 0; assert 'pyspark' not in sys.modules"
    arguments = ["annotate", SAMPLE, "--lexicon", demo_out, "--to", tmp_path / "a.jsonl"]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True, env=NO_JAVA)
    lines = read_lines(tmp_path / "a.jsonl")
    assert {r["review_id"]: r["polarity"] for r in lines} == {
        r["review_id"]: r["polarity"] for r in demo_run.table("reviews").to_pylist()
    }
    stored = demo_run.table("mentions").select(["review_id", *MENTION_FIELDS.names]).to_pylist()
    assert sorted(({"review_id": r["review_id"], **m} for r in lines for m in r["mentions"]), key=repr) == sorted(
        stored, key=repr
    )


def test_annotate_applies_the_chosen_domain(run, refusal, demo_out, tmp_path):
    reviews = write_lines(
        tmp_path / "in.jsonl", [{"review_id": "1", "text": "The soup was cold."}, {"review_id": "2", "text": " "}]
    )
    arguments = ["annotate", reviews, "--lexicon", demo_out, "--to", tmp_path / "a.jsonl"]
    assert "--domain" in refusal(*arguments)
    assert "phones, restaurants" in refusal(*arguments, "--domain", "cars")
    assert "would be overwritten" in refusal(*arguments, "--to", reviews)
    run(*arguments, "--domain", "restaurants")
    first, second = read_lines(tmp_path / "a.jsonl")
    assert [(m["feature"], m["polarity"]) for m in first["mentions"]] == [("soup", "negative")]
    assert second == {"review_id": "2", "polarity": None, "mentions": [], "rejected": "empty"}


def test_export_writes_each_format(run, refusal, demo_out, demo_run, tmp_path):
    for name in ("l.jsonl", "l.csv", "l.parquet"):
        run("export", demo_out, "--table", "lexicon", "--to", tmp_path / name)
    stored = demo_run.table("lexicon").to_pylist()
    assert read_lines(tmp_path / "l.jsonl") == pq.read_table(tmp_path / "l.parquet").to_pylist() == stored
    with open(tmp_path / "l.csv", encoding="utf-8-sig", newline="") as file:
        assert [(r["feature"], float(r["score"])) for r in csv.DictReader(file)] == [
            (r["feature"], r["score"]) for r in stored
        ]
    assert ".jsonl, .csv, .parquet or .xlsx" in refusal(
        "export", demo_out, "--table", "lexicon", "--to", tmp_path / "l.doc"
    )
    assert "no finished run" in refusal("export", tmp_path, "--table", "lexicon", "--to", tmp_path / "l.csv")
    assert set(FORMATS) < set(export._FORMATS)


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    table = pa.table({"sentence": ["=1+1", "plain"], "score": [-1.0, 1.0]})
    write_table(str(tmp_path / "t.csv"), table.schema, table.to_batches())
    assert (tmp_path / "t.csv").read_text("utf-8-sig").split() == ["sentence,score", "'=1+1,-1.0", "plain,1.0"]


def test_align_keeps_the_document_and_adds_objects(run, refusal, tmp_path):
    given = [record("A1 has a good lens.", "B2 has a bad grip.") | {"id": "d"}, record("A good lens.")]
    run("align", write_lines(tmp_path / "d.jsonl", given), "--to", tmp_path / "a.jsonl")
    aligned = read_lines(tmp_path / "a.jsonl")
    assert [[aspect.pop("object") for aspect in document["aspects"]] for document in aligned] == [["A1", "B2"], [None]]
    assert aligned == given
    given[0]["aspects"][0]["end"] = 99
    assert "d.jsonl:1: the span" in refusal(
        "align", write_lines(tmp_path / "d.jsonl", given), "--to", tmp_path / "a.jsonl"
    )


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("pairs.min_cuont=3", "unknown setting pairs.min_cuont (did you mean pairs.min_count?)"),
        ("pears.min_count=3", "unknown setting pears"),
        ("pairs.min_count=many", "setting pairs.min_count"),
        ("objective.reviews=-1", "setting objective.reviews"),
        ("alignment.constraints.c9=off", "alignment.constraints.c9"),
        ("input.encoding=utf-9", "setting input.encoding"),
        ('objective.word_lists=["nowhere.txt"]', "nowhere.txt"),
        ('input.keep_columns=["polarity"]', "input.keep_columns"),
        ("input.columns.txet=body", "input.columns.txet"),
        ("min_count", "section.key=value"),
    ],
)
def test_a_bad_setting_is_named(spark, refusal, tmp_path, setting, reason):
    assert reason in refusal("refresh", SAMPLE, "--out", tmp_path, "--set", setting)


@pytest.mark.parametrize(
    "path", sorted(set((ROOT / "conf").glob("*.toml")) - {ROOT / "conf" / "overrides.toml"}), ids=lambda path: path.name
)
def test_the_example_settings_load_and_yield_to_set(path):
    assert load_settings(str(path)) != load_settings()
    assert load_settings(str(path), ["pairs.min_count=7"]).pairs.min_count == 7


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in setting_names() if f"`{name}`" not in page] == []


def test_a_missing_java_is_one_line(tmp_path):
    command = [Path(sys.executable).with_name("aspectlex"), "demo", "--out", tmp_path]
    result = subprocess.run(command, env=NO_JAVA, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "Java 17" in result.stderr


def test_a_terminal_without_chinese_gets_escapes(demo_out):
    command = [Path(sys.executable).with_name("aspectlex"), "show", demo_out, "价格", "高"]
    assert b"\\u4ef7\\u683c" in subprocess.check_output(command, env=NO_JAVA | {"PYTHONIOENCODING": "cp1252"})


def test_a_newer_format_is_refused(refusal, tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 99}))
    assert "format version 99" in refusal("export", tmp_path, "--table", "lexicon", "--to", tmp_path / "l.csv")


def test_telemetry_is_off_before_onnx_runtime_is_imported():
    script = "import os, sys, aspectlex; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    bare = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=bare, text=True) == "1 False\n"


def test_help_imports_nothing_heavy():
    script = "import atexit, sys, aspectlex.cli as c; atexit.register(lambda: print(*sys.modules)); c.main(['--help'])"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert "aspectlex.cli" in loaded
    assert not {"numpy", "pyarrow", "pydantic", "pyspark"} & set(loaded)


def test_show_tells_what_people_say_and_why(run, refusal, demo_out, demo_run):
    rows = [row for row in demo_run.table("summary").to_pylist() if row["feature"] == "speaker"]
    praise, complaints = (sum(row[side] for row in rows) for side in ("positive", "negative"))
    said = run("show", demo_out, "Speakers")
    assert f"{praise} praise it, {complaints} criticise it" in said
    assert "Good: loud" in said
    assert "Vantix" not in run("show", demo_out, "speaker", "--product", "lumora")
    why = run("show", demo_out, "price", "high", "--domain", "phones")
    assert "(price, high) is negative in phones" in why
    assert "mostly unfavourable" in why or "read as complaints" in why
    assert "is negative" in run("show", demo_out, "價格", "高")
    assert "Try battery life" in refusal("show", demo_out, "battery lif")
    assert "it has" in refusal("show", demo_out, "price", "purple")
    assert "resolution" in run("show", demo_out)


def test_doctor_passes_and_names_what_is_missing(spark, run, refusal):
    assert "Executors on" in run("doctor")
    assert "no_such_model" in refusal("doctor", "--set", "parse.english_parser=no_such_model")


def test_annotate_needs_no_lexicon(run, tmp_path):
    reviews = write_lines(tmp_path / "reviews.jsonl", [{"text": "The strap is flimsy."}])
    run("annotate", reviews, "--to", tmp_path / "annotated.jsonl")
    [[mention]] = [row["mentions"] for row in read_lines(tmp_path / "annotated.jsonl")]
    assert (mention["feature"], mention["opinion"], mention["polarity"]) == ("strap", "flimsy", "negative")
