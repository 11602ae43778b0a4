"""Run every example of the README and the manual, page by page, on the demo's sample."""

import json
import os
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import duckdb
import pytest

from alignment.test_constraints import record
from aspectlex import cli
from aspectlex.base.passwords import PASSWORD_VARIABLE
from aspectlex.base.settings import load_settings
from conftest import PASSWORD, PRODUCTS, ROOT, SAMPLE, read_lines, write_lines

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def write_inputs(demo_out):
    rows = read_lines(shutil.copy(SAMPLE, "reviews.jsonl"))
    shutil.copy(PRODUCTS, "catalogue.csv")
    shutil.copytree(demo_out, "out/demo")
    for name, part in (("train", rows[::2]), ("test", rows[1::2]), ("tonight", [rows[0] | {"review_id": "new"}])):
        write_lines(Path(f"{name}.jsonl"), part)
    for name in ("pool.csv", "gold.csv"):
        Path(name).write_text("feature,opinion,polarity\nprice,high,negative\nresolution,high,positive")
    labelled = record("A1 has a good lens.", "B2 has a bad grip.")
    for aspect, name in zip(labelled["aspects"], ["A1", "B2"], strict=True):
        aspect["object"] = name
    write_lines(Path("labelled.jsonl"), [labelled] * 20)


def submit(words, monkeypatch):
    """The job runs in this process, on the tests' own master. The options before it must name files that exist."""
    job = next(place for place, word in enumerate(words) if word.startswith("jobs/"))
    assert all((ROOT / word).exists() for word in words if word.startswith("conf/"))
    monkeypatch.setattr(sys, "argv", words[job:])
    with pytest.raises(SystemExit) as ending:
        runpy.run_path(str(ROOT / words[job]), run_name="__main__")
    return ending.value.code


def run_shell(block, monkeypatch):
    for line in block.replace("\\\n", " ").splitlines():
        words = shlex.split(os.path.expandvars(line.partition(" #")[0]))
        if words[0] == "aspectlex":
            assert cli.main(words[1:]) == 0, line
        elif words[0] == "spark-submit":
            assert submit(words, monkeypatch) == 0, line
        elif words[0].startswith("scripts/"):  # these install packages, which a test must not
            assert os.access(ROOT / words[0], os.X_OK), line
        else:
            assert words in ([".venv/bin/pytest"], ["source", ".venv/bin/activate"]), line


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda page: page.name)
def test_every_example_runs(page, spark, demo_out, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    write_inputs(demo_out)
    text, names = page.read_text(), {}
    if "$JDBC_URL" in text:
        monkeypatch.setenv("JDBC_URL", url := request.getfixturevalue("postgresql"))
        monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
        spark.read.json(SAMPLE).write.jdbc(url, "reviews", properties={"password": PASSWORD})
        spark.sql("CREATE DATABASE warehouse")
        spark.read.json(SAMPLE).write.saveAsTable("warehouse.reviews")
    for language, block in BLOCK.findall(text):
        if language == "sh":
            run_shell(block, monkeypatch)
        elif language == "python":
            exec(block, names)
        elif language == "sql":
            rows = duckdb.connect().sql(block).fetchall() if "DuckDB" in block else spark.sql(block).collect()
            assert rows[0][1] > 0
        elif language == "toml" and page.name == "topics.md":
            Path("topics.toml").write_text(block, "utf-8")
        elif language == "toml":
            Path("settings.toml").write_text(block)
            assert load_settings("settings.toml") != load_settings()
        elif language == "json":
            write_lines(Path("documents.jsonl"), [json.loads(block)])
        else:
            assert language == "", "only a diagram may go unrun"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", page.read_text())):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
