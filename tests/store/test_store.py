import io
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pytest

from aspectlex.base.errors import Busy, HeldBack, UserError
from aspectlex.base.locations import LocalFiles
from aspectlex.base.passwords import redacted
from aspectlex.base.schemas import TABLES
from aspectlex.base.settings import Settings
from aspectlex.refresh.kept import frozen_run
from aspectlex.refresh.recovery import stored_corpus
from aspectlex.store.draft import Draft, Step
from aspectlex.store.folder import Store
from aspectlex.store.gate import check_gate
from aspectlex.store.layout import INTERNAL_TABLES
from aspectlex.store.lock import Lock
from aspectlex.store.runs import Run
from aspectlex.store.state import LexiconState, RunState
from conftest import SAMPLE
from store.small_runs import publish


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


def test_a_stalled_heartbeat_does_not_bring_back_a_lost_lock(tmp_path):
    stalled = Lock(LocalFiles(), str(tmp_path), 60)
    with stalled.held():
        stalled.check()
        # It stalls between its check and its beat, and meanwhile another writer takes the lock for dead.
        os.remove(stalled._own)
        with (successor := Lock(LocalFiles(), str(tmp_path), 60)).held():
            stalled._beat()
            successor.check()
            with pytest.raises(Busy):
                stalled.check()
    assert not os.listdir(tmp_path / "locks")


def test_readers_always_find_a_whole_run(tmp_path):
    """A reader looks before and after each thing that the writer does, and in the middle of each write."""
    seen = []

    def look():
        if list(tmp_path.glob("current/*")):
            run = Run(str(tmp_path))
            nights = {night for table in ("reviews", "mentions") for night in run.table(table)["night"].to_pylist()}
            assert nights == {run.state.counts.rows}
            seen.extend(nights)

    class Watched(LocalFiles):
        def write(self, location, content):
            super().write(location, io.BytesIO())
            look()
            super().write(location, content)

        def move(self, source, target):
            super().move(source, target)
            look()

        def delete(self, location):
            super().delete(location)
            look()

    with Store.locked(str(tmp_path), 60) as store:
        store.files = Watched()
        for night in range(1, 5):
            publish(store, night, keep_runs=1)
    assert (sorted(seen), set(seen), len(store.names())) == (seen, {1, 2, 3, 4}, 1)


def test_every_declared_table_and_every_cache_expires(tmp_path):
    with Store.locked(str(tmp_path), 60) as store:
        publish(store, 1, tables=[*TABLES, *INTERNAL_TABLES, "some_cache"])
        last = publish(store, 2, keep_runs=1)
    assert os.listdir(tmp_path / "runs") == [last]


def test_a_pin_into_another_store_outlives_that_stores_retention(tmp_path):
    gone = f"{tmp_path}/other/runs/20250101T000000Z-00000000"
    with Store.locked(str(tmp_path), 60) as store:
        last = publish(store, 1, pinned=gone)
    frozen = frozen_run(gone, str(tmp_path))
    assert (frozen.name, frozen.pinned_as) == (last, gone)
    with pytest.raises(UserError, match="no finished run"):
        frozen_run(f"{tmp_path}/typo", str(tmp_path))


def test_retention_keeps_the_run_that_a_lexicon_is_pinned_to(tmp_path):
    with Store.locked(str(tmp_path), 60) as store:
        first = publish(store, 1)
        for night in (2, 3):
            last = publish(store, night, keep_runs=1, pinned=f"{store.runs}/{first}")
        assert set(store.names()) == {first, last}
        assert [publish(store, 4, keep_runs=1)] == store.names()


@pytest.mark.parametrize("damage", [b"", b'{"run": "20', b"[]", b"{}", b'{"run": 5}', None])
def test_a_damaged_manifest_is_named_and_can_be_rolled_back_from(run, refusal, tmp_path, damage):
    with Store.locked(str(tmp_path), 60) as store:
        first, second = publish(store, 1), publish(store, 2)
    manifest = tmp_path / "runs" / second / "manifest.json"
    manifest.unlink() if damage is None else manifest.write_bytes(damage)
    assert "aspectlex rollback" in refusal("diff", tmp_path)
    with Store.locked(str(tmp_path), 60) as store:
        draft = Draft.begin(store, resume=False)
        assert stored_corpus(draft, appends=False) == draft.base.files["corpus"]
        with pytest.raises(UserError, match=f"appending would lose.*--to {first}"):
            stored_corpus(draft, appends=True)
    assert first in run("rollback", tmp_path)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: os.truncate(path, 40)], ids=["missing", "truncated"])
def test_a_step_is_reused_only_if_what_it_reads_is_the_same_and_its_files_are_whole(tmp_path, damage):
    def night(corpus, size):
        computed = []

        def compute(name):
            return lambda: computed.append(name) or pa.table({"name": [name]})

        draft = Draft.begin(store, resume=False)
        draft.update(corpus=corpus)
        draft.driver_step(Step("words", ["corpus"]), compute("words"))
        draft.driver_step(Step("sample", given=[size]), compute("sample"))
        assert draft.driver_step(Step("both", ["words", "sample"]), compute("both"))["name"].to_pylist() == ["both"]
        return computed

    with Store.locked(str(tmp_path), 60) as store:
        assert night("a", 1) == ["words", "sample", "both"]
        assert night("a", 1) == []
        assert night("b", 1) == ["words", "both"]
        assert night("a", 2) == ["sample", "both"]
        for path in tmp_path.glob("runs/*/work/words/*"):
            damage(path)
        assert night("a", 1) == ["words"]


def test_the_gate_does_not_take_a_new_extractor_for_a_collapse():
    def state(parser, pairs, reviews=200):
        lexicon = LexiconState(language="en", domain="all", reviews=reviews, pairs={"positive": pairs})
        return RunState(run="r", settings=Settings().model_dump(), parsers={"en": parser}, lexicons=[lexicon])

    check_gate(state("old", 90), state("new", 9), Settings().gate, "it")
    for fallen in (state("old", 9), state("new", 90, reviews=20)):
        with pytest.raises(HeldBack):
            check_gate(state("old", 90), fallen, Settings().gate, "it")


def test_a_file_that_only_looks_like_a_pointer_is_left_alone(spark, refusal, tmp_path):
    (tmp_path / "current").mkdir()
    (theirs := tmp_path / "current" / "20240101").write_text("sales figures")
    assert "not a pointer" in refusal("refresh", SAMPLE, "--out", tmp_path)
    assert theirs.read_text() == "sales figures"


def test_a_folder_of_format_1_gets_a_clear_message(refusal, tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 1}))
    assert "refresh its reviews into a new folder" in refusal("show", tmp_path)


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
