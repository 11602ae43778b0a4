import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from aspectlex.cli import refresh
from aspectlex.store.folder import Store
from store.released import unpack

REVIEW = '{"text": "The screen is great.", "category": "phones"}\n'


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The store's runs were made from reviews.jsonl and night.jsonl."""
    monkeypatch.chdir(unpack(tmp_path))
    os.mkdir("folder")
    for name in ("in.jsonl", "night.jsonl", "folder/rating.txt"):
        Path(name).write_text(REVIEW)
    Path("products.csv").write_text("id,name\np1,Lumora\n")
    Path("settings.toml").write_text("")
    os.symlink("in.jsonl", "link.jsonl")
    os.symlink("store/runs", "shortcut")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "annotate in.jsonl --lexicon store --to link.jsonl",
        "annotate link.jsonl --lexicon store --to ./in.jsonl",
        "annotate folder --lexicon store --to folder/rating.txt",
        "annotate i*.jsonl --lexicon store --to in.jsonl",
        "annotate in.jsonl --lexicon store --products products.csv --to products.csv",
        "annotate in.jsonl --lexicon store --config settings.toml --to settings.toml",
        "annotate in.jsonl --lexicon lexicon --to lexicon/manifest.json",
        "refresh in.jsonl --out new --summary link.jsonl",
        "refresh in.jsonl --out new --summary new/current/000001",
        "align in.jsonl --to in.jsonl",
        "train-aligner in.jsonl --to in.jsonl",
        "ratings in.jsonl --to in.jsonl",
        "ratings in.jsonl --to same.svg --plot same.svg",
        "evaluate lexicon store products.csv --to products.csv",
        "export store --table lexicon --to night.jsonl",
        "export store --table lexicon --to shortcut/lexicon.csv",
        "report store --to store/current/000002",
        "diff store --to night.jsonl",
    ],
)
def test_no_command_overwrites_an_input_or_a_store(refusal, here, command):
    before = contents(here)
    assert any(cause in refusal(*command.split()) for cause in ("an input", "inside a run", "two outputs"))
    assert contents(here) == before


def test_each_file_of_a_format_that_fills_a_folder_is_checked(refusal, here):
    Path("folder/rating.txt").write_text(json.dumps(json.loads(REVIEW) | {"user_id": "u", "item_id": "p", "rating": 5}))
    os.symlink("folder/rating.txt", "rated.jsonl")
    assert "is an input" in refusal("export", "store", "--format=cornac", "--reviews", "rated.jsonl", "--to", "folder")


def test_an_earlier_output_is_replaced_even_beside_the_runs(run, here):
    for _ in range(2):
        run("export", "store", "--table", "lexicon", "--to", "store/lexicon.csv")
        run("report", "store")


def test_standard_output_carries_only_the_data_and_is_appended_to(here):
    command = [Path(sys.executable).with_name("aspectlex"), "export", "store", "--table=reviews", "--to=/dev/stdout"]
    (log := here / "log").write_text('{"review_id": "earlier"}\n')
    with log.open("a") as stream:
        subprocess.run(command, stdout=stream, check=True)
    ids = [json.loads(line)["review_id"] for line in log.read_text().splitlines()]
    assert (ids[0], len(ids)) == ("earlier", 484)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("breaks_a_call", [False, True])
def test_a_signal_releases_the_lock_and_is_told_in_the_summary(refusal, here, monkeypatch, number, breaks_a_call):
    def interrupted(args, begun):
        assert json.loads(summary.read_text())["status"] == "running"
        with Store.locked(args.out, 60):
            try:
                signal.raise_signal(number)
            except KeyboardInterrupt as error:
                raise ConnectionError("Java has gone") if breaks_a_call else error from None

    (summary := here / "summary.json").write_text('{"status": "published"}')
    monkeypatch.setattr(refresh, "_refresh", interrupted)
    before = signal.signal(number, signal.default_int_handler)  # a background job inherits an ignored SIGINT
    try:
        said = refusal("refresh", "in.jsonl", "--out", "store", "--summary", summary, status=128 + number)
    finally:
        signal.signal(number, before)
    error = f"stopped by {number.name}"
    assert said == f"aspectlex: {error}"
    assert json.loads(summary.read_text()) == {"status": "stopped", "exit_code": 128 + number, "error": error}
    assert not os.listdir("store/locks")
