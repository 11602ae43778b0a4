import io
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest

from aspectlex.base.errors import Busy, UserError
from aspectlex.base.locations import LocalFiles
from aspectlex.base.passwords import redacted
from aspectlex.base.settings import Settings
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.evidence import gather
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.overrides import Overrides, read_overrides
from aspectlex.lexicon.tally import tally
from aspectlex.store.folder import Store
from aspectlex.store.lock import Lock
from aspectlex.store.runs import Run
from conftest import SAMPLE
from helpers import parsed


def test_racing_writers_never_hold_the_lock_together(tmp_path):
    inside, most, start = [], [], threading.Barrier(6)

    def write(_):
        start.wait()
        try:
            with Lock(LocalFiles(), str(tmp_path), 12).held():
                inside.append(1)
                time.sleep(0.05)
                most.append(len(inside))
                inside.pop()
        except Busy:
            pass

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(12)))
    assert set(most) == {1}
    assert not os.listdir(tmp_path / "locks")


def test_a_second_refresh_is_told_that_the_folder_is_busy(spark, refusal, tmp_path):
    with Store.locked(str(tmp_path), 1):
        assert "another refresh" in refusal("refresh", SAMPLE, "--out", tmp_path, status=4)


def test_the_lock_of_a_killed_process_needs_no_waiting(tmp_path, capsys):
    script = "import os, sys; from aspectlex.store.folder import Store\nwith Store.locked(sys.argv[1], 99): os._exit(9)"
    subprocess.run([sys.executable, "-c", script, tmp_path])
    [dead] = os.listdir(tmp_path / "locks")
    with Store.locked(str(tmp_path), 99):
        assert dead not in os.listdir(tmp_path / "locks")
    assert "waiting" not in capsys.readouterr().err


def test_a_silent_lock_of_another_machine_expires_and_its_holder_cannot_publish(tmp_path):
    stalled = Store(str(tmp_path), 1)
    stalled.lock._own = f"{tmp_path}/locks/00000000-1-00000000.lock"
    stalled.files.write(stalled.lock._own, io.BytesIO())
    stalled.lock.check()
    with Store.locked(str(tmp_path), 1), pytest.raises(Busy):
        stalled.point_to("20250101T000000Z-00000000")
    assert not (tmp_path / "current").exists()


def test_readers_always_find_a_whole_run(demo_copy):
    name, done, seen = Run(str(demo_copy)).name, threading.Event(), set()

    def read():
        while not done.is_set():
            seen.add(Run(str(demo_copy)).name)

    with ThreadPoolExecutor(1) as pool, Store.locked(str(demo_copy), 60) as store:
        reader = pool.submit(read)
        for _ in range(60):
            store.point_to(name)
        done.set()
        reader.result()
    assert seen == {name}


def test_a_file_that_only_looks_like_a_pointer_is_left_alone(spark, refusal, tmp_path):
    (tmp_path / "current").mkdir()
    (theirs := tmp_path / "current" / "20240101").write_text("sales figures")
    assert "not a pointer" in refusal("refresh", SAMPLE, "--out", tmp_path)
    assert theirs.read_text() == "sales figures"


def test_a_folder_of_format_1_gets_a_clear_message(refusal, tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 1}))
    assert "refresh its reviews into a new folder" in refusal("show", tmp_path)


@pytest.mark.parametrize("polarity", ["positive", "negative"])
def test_a_fixed_polarity_moves_the_pairs_that_are_tied_to_it(polarity):
    parses = parsed(
        ["The lid is very blorpy and very snarful."] * 20 + ["The cord is very blorpy but very vexible."] * 20
    )
    nodes = Nodes("en", tally(parses, []).filter(pa.compute.field("opinion").is_valid()))
    nodes.table = nodes.table.append_column("feature_count", nodes.table["count"])
    evidence = gather(parses, nodes, np.ones(40, bool), np.zeros(40), np.zeros(len(parses.marks)))
    rules = Overrides(polarity={"lid": {"blorpy": polarity}}).rules("all")
    settings = Settings.model_validate({"objective": {"clauses": 0.0}})
    entries, _ = Problem.build(nodes, evidence, {}, np.zeros(len(nodes)), settings.objective, rules).entries(settings)
    signs = {(entry["feature"], entry["opinion"]): entry["sign"] for entry in entries.to_pylist()}
    sign = 1 if polarity == "positive" else -1
    assert (signs["lid", "snarful"], signs["cord", "blorpy"], signs["cord", "vexible"]) == (sign, sign, -sign)


def test_a_mistake_in_the_overrides_is_named(tmp_path):
    (tmp_path / "o.toml").write_text('[polarity]\nprice = { high = "bad" }')
    with pytest.raises(UserError, match=r"polarity\.price\.high"):
        read_overrides(str(tmp_path / "o.toml"))


@pytest.mark.parametrize(
    "text",
    [
        "jdbc:postgresql://db:5432/shop?user=me&password=hunter2&ssl=true",
        "jdbc:sqlserver://db;user=me;PWD={hunter2;x};encrypt=true",
        "jdbc:mysql://me:hunter2@db/shop",
        "jdbc:oracle:thin:me/hunter2@db:1521/shop",
        "s3a://KEY:a/hunter2@bucket/reviews",
    ],
)
def test_passwords_are_hidden(text):
    hidden = json.dumps(redacted({"inputs": [text], "jdbc": {"Password": "hunter2", "user": "me"}}))
    assert "hunter2" not in hidden
    assert text[:9] in hidden
