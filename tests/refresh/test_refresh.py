import csv
import gzip
import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from aspectlex.base.schemas import TABLES, published
from aspectlex.spark import sources
from aspectlex.store.runs import Run
from conftest import BY_CATEGORY, PRODUCTS, ROOT, SAMPLE, read_lines, rows_of, write_lines

# The rules find an invented opinion word by its place alone, so only the corpus can tell its polarity.
BY_RULES = [*BY_CATEGORY, "--set", "parse.extractor=rules"]


def polarities(run):
    return {(e["domain"], e["feature"], e["opinion"]): e["polarity"] for e in run.table("lexicon").to_pylist()}


def planted(domain, count, flip=1):
    """Invented opinion words whose polarity flips with the feature. Four reviews in five are positive."""
    truth = {
        (feature, word): flip * (-1) ** (i + j)
        for i, feature in enumerate(["handle", "lid", "motor", "cable"])
        for j, word in enumerate(["blorpy", "snarful", "quindous", "vexible"])
    }
    chooser, rows = random.Random(count), []
    for _ in range(count):
        mood, sentences = chooser.choices([1, -1], [4, 1])[0], []
        for _ in range(2):
            negated, stray = chooser.random() < 0.15, chooser.random() < 0.1
            wanted = mood * (-1 if negated else 1) * (-1 if stray else 1)
            feature, word = chooser.choice([pair for pair, sign in truth.items() if sign == wanted])
            sentences.append(f"The {feature} is {'not' if negated else 'very'} {word}.")
        verdict = chooser.choice(["Wonderful!", "Excellent."] if mood > 0 else ["Terrible!", "Awful."])
        rows.append({"category": domain, "text": " ".join([*sentences, verdict, f"No. {len(rows)}"])})
    return rows, {(domain, *pair): "positive" if sign > 0 else "negative" for pair, sign in truth.items()}


@pytest.mark.parametrize("config", [[], ["--config", ROOT / "conf" / "paper.toml"]], ids=["default", "paper"])
def test_a_planted_lexicon_is_recovered_in_each_domain(spark, run, tmp_path, config):
    (first, first_truth), (second, second_truth) = planted("kettles", 2500), planted("drills", 2100, flip=-1)
    run("refresh", write_lines(tmp_path / "in.jsonl", first + second), "--out", tmp_path / "out", *BY_RULES, *config)
    assert polarities(Run(str(tmp_path / "out"))) == first_truth | second_truth


def test_a_small_domain_borrows_from_a_large_one(spark, run, tmp_path):
    rows, truth = planted("kettles", 2500)
    rows += [
        {"category": "urns", "text": f"If the {feature} is very blorpy, call {number}."}
        for feature in ("handle", "lid")
        for number in range(5)
    ]
    run("refresh", write_lines(tmp_path / "in.jsonl", rows), "--out", tmp_path / "out", *BY_RULES)
    found = polarities(Run(str(tmp_path / "out")))
    assert [found["urns", feature, "blorpy"] for feature in ("handle", "lid")] == [
        truth["kettles", f, "blorpy"] for f in ("handle", "lid")
    ]


@pytest.mark.parametrize("split_from", [0, sources.SPLIT_FROM], ids=["split by Spark", "read whole"])
def test_results_do_not_depend_on_format_order_partitions_or_batch_size(
    spark, run, demo_run, tmp_path, monkeypatch, split_from
):
    monkeypatch.setattr(sources, "SPLIT_FROM", split_from)
    rows = read_lines(SAMPLE)
    random.Random(0).shuffle(rows)
    folder = tmp_path / "my reviews [评论] 100%"
    folder.mkdir()
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(Path(write_lines(tmp_path / "a", rows[:50])).read_bytes()))
    write_lines(folder / "c.jsonl", rows[50:100])
    with open(folder / "b.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows[100:300])
    (folder / "_SUCCESS").touch()
    pq.write_to_dataset(pa.Table.from_pylist(rows[300:400]), tmp_path / "table", ["category"])
    spark.createDataFrame(rows[400:]).write.partitionBy("category", "item_id").orc(str(tmp_path / "table" / "orc"))
    changed = {
        "spark.sql.shuffle.partitions": 5,
        "spark.sql.execution.arrow.maxRecordsPerBatch": 37,
        "spark.sql.files.maxPartitionBytes": 30_000,
    }
    before = {key: spark.conf.get(key) for key in changed}
    try:
        for key, value in changed.items():
            spark.conf.set(key, value)
        run("refresh", folder, tmp_path / "table", "--out", tmp_path / "out", "--products", PRODUCTS, *BY_CATEGORY)
    finally:
        for key, value in before.items():
            spark.conf.set(key, value)
    for table in (*TABLES, "overview"):
        assert rows_of(Run(str(tmp_path / "out")), table) == rows_of(demo_run, table), table


def test_the_demo_run_is_whole(demo_run):
    found = polarities(demo_run)
    assert [found["phones", feature, "high"] for feature in ("resolution", "price")] == ["positive", "negative"]
    assert [found["phones", feature, "高"] for feature in ("像素", "价格")] == ["positive", "negative"]
    assert all(entry["examples"] for entry in demo_run.table("lexicon").to_pylist())
    for table in TABLES:
        assert demo_run.table(table).schema.names == published(table).names
    manifest = json.loads(Path(demo_run.location, "manifest.json").read_bytes())
    assert manifest["format_version"] == 2
    assert manifest["counts"]["reviews"] == len(demo_run.table("reviews")) == len(read_lines(SAMPLE))
    assert manifest["counts"]["mentions"] == len(demo_run.table("mentions"))
    assert manifest["settings"]["input"]["domain_column"] == "category"


def test_a_failed_refresh_says_why_and_leaves_the_current_run(spark, run, refusal, tmp_path):
    good = [{"text": "The lid is great.", "shop": "x", "product_title": "Acme K2 Kettle", "item_id": "k"}] * 6
    out = tmp_path / "out"
    inputs = write_lines(tmp_path / "good.jsonl", [*good, {"text": "We went home."}, {"text": ""}])
    assert "7 reviews used, 1 rejected (1 empty)" in run(
        "refresh", inputs, "--out", out, "--set", 'input.keep_columns=["shop"]'
    )
    first = Run(str(out))
    assert {(m["shop"], m["object"]) for m in first.table("mentions").to_pylist()} == {("x", "Acme K2 Kettle")}
    assert first.table("rejects").to_pylist() == [{"source": f"{inputs}:8", "reason": "empty", "row": '{"text": ""}'}]

    assert "reviews.supervision" in refusal("refresh", inputs, "--out", out, "--set", "reviews.supervision=stars")
    assert Run(str(out)).name == first.name
    run("refresh", inputs, "--out", out)
    assert Run(str(out)).name != first.name
    assert len(first.table("reviews")) == 7
    assert len(os.listdir(out / "runs")) == 2


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("missing.jsonl", None, "no such input"),
        ("empty.jsonl", b"", "no rows"),
        ("other.jsonl", b'{"prose": "good"}', "no text column among prose: name it with --set input.columns.text"),
        ("both.csv", b"comment,Review Text\ngood,bad", "'comment' or 'Review Text'"),
        ("broken.jsonl", b'{"text": "good"}\n{oops\n{oops', "broken.jsonl:2: not JSON"),
        ("notes.docx", b"x", "cannot tell the format"),
        ("quotes.csv", b'text,id\n"good\nbad\n', "quotes.csv:2"),
        ("cut.jsonl.gz", gzip.compress(b'{"text": "good"}\n' * 99)[:-20], "cut.jsonl.gz"),
        ("fake.parquet", b"text\ngood\n", "fake.parquet"),
    ],
)
def test_bad_input_is_refused_in_one_line(spark, refusal, demo_out, tmp_path, name, content, reason):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert reason in refusal("refresh", tmp_path / name, "--out", tmp_path / "out")
    assert reason in refusal(
        "annotate", tmp_path / name, "--lexicon", demo_out, "--domain", "phones", "--to", tmp_path / "a.jsonl"
    )
    assert not (tmp_path / "a.jsonl").exists()


def test_an_unwritable_out_is_refused(spark, refusal, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot write" in refusal("refresh", SAMPLE, "--out", tmp_path / "file" / "out")


def test_spark_submit_runs_the_built_wheel_outside_the_checkout(spark, demo_run, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 30_000_000  # two networks of up to 15 MB
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    programs = Path(sys.executable).parent
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path / "site"),
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
    }
    arguments = [ROOT / "jobs" / "refresh.py", SAMPLE, "--out", "out", "--products", PRODUCTS, *BY_CATEGORY]
    job = subprocess.run(
        [programs / "spark-submit", *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert job.returncode == 0, job.stdout + job.stderr
    assert "480 reviews used" in job.stdout
    assert "<script id=" in (Path(Run(str(tmp_path / "out")).location) / "report.html").read_text()
    assert [line for line in job.stderr.splitlines() if " INFO " in line or "Warning" in line] == []
    assert rows_of(Run(str(tmp_path / "out")), "mentions") == rows_of(demo_run, "mentions")


def test_ratings_out_of_ten_do_not_mislead_the_classifier(spark, run, refusal, tmp_path):
    texts = {9: "The lid is great.", 4: "The lid is flimsy, sadly.", 1: "The lid is terrible, awful and useless."}
    rows = [{"text": text, "rating": rating} for rating, text in texts.items()] * 40
    arguments = ["refresh", write_lines(tmp_path / "in.jsonl", rows), "--out", tmp_path / "out"]
    assert "(ratings out of 10)" in run(*arguments, "--set", "reviews.supervision=star_seeds")
    reviews = Run(str(tmp_path / "out")).table("reviews").to_pylist()
    assert {(r["rating"], r["polarity"]) for r in reviews} == {(4.5, "positive"), (2, "negative"), (0.5, "negative")}
    assert "reviews.supervision" in refusal(*arguments, "--set", "reviews.supervision=sub_ratings")
