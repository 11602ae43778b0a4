"""Break a refresh in several ways, and check that the current run stays whole and that no parse is lost.

    python scripts/faults.py REVIEWS.jsonl[.gz] [--reviews 8000]

Yesterday's run has the first quarter of the reviews. Each fault hits a refresh of all of them.
"""

import argparse
import json
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import pyarrow.parquet as pq

from aspectlex.base.writing import write_json_lines
from aspectlex.reading.files import file_records
from aspectlex.store.folder import Store
from aspectlex.store.runs import Run
from processes import check, command_line, contents, family, kill, measured, start

# For each stage, the step whose end shows that it is under way.
UNDER_WAY = {"learn": "pairs", "align": "lexicon", "publish": "summarise"}


class Trial:
    def __init__(self, source: str, count: int, work: Path) -> None:
        rows = [record.fields or {} for record in islice(file_records([source]), count)]
        self.out, self._yesterday, old, new = (work / name for name in ("out", "yesterday", "old.jsonl", "new.jsonl"))
        write_json_lines(str(old), rows[: count // 4])
        write_json_lines(str(new), rows)
        measured("aspectlex", "refresh", old, "--out", self._yesterday)
        measured("aspectlex", "refresh", new, "--out", work / "clean")
        self._before, self._expected = contents(self._yesterday), contents(work / "clean")
        self._reviews, self._old = (Run(str(o)).state.counts.corpus for o in (work / "clean", self._yesterday))
        self.command = ["aspectlex", "refresh", new, "--out", self.out, "--set", f"store.commit_every={count // 10}"]

    def reset(self) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        shutil.copytree(self._yesterday, self.out)

    def committed(self) -> int:
        """Reviews whose parse the newest run has committed."""
        store = Store(str(self.out), 1)
        try:
            state = store.state(store.names()[-1])
            paths = state.files.get("corpus", []) if state else []
        except FileNotFoundError:  # a newer commit took its place
            return self.committed()
        return max(self._old, sum(pq.read_metadata(f"{store.runs}/{path}").num_rows for path in paths))

    def wait_for_a_commit(self, process: subprocess.Popen[str]) -> None:
        while process.poll() is None and self.committed() == self._old:
            time.sleep(0.05)

    def recover(self, fault: str) -> None:
        check(contents(self.out) == self._before, f"{fault}: yesterday's run is current and whole")
        left = self._reviews - self.committed()
        measured(*self.command)
        parsed = Run(str(self.out)).state.counts.parsed
        check(
            parsed <= left,
            f"the next refresh parsed {parsed:,}; {left:,} of {self._reviews - self._old:,} were uncommitted",
        )
        self.check_result()

    def check_result(self) -> None:
        check(contents(self.out) == self._expected, "its tables equal those of a run from nothing")

    def kill_driver(self, stage: str, wait: Callable[[subprocess.Popen[str]], object]) -> None:
        self.reset()
        with start(self.command) as process:
            wait(process)
            kill(family(process))
        check(process.returncode == -9, f"the driver was killed in the {stage} stage")
        self.recover("after that")

    def kill_executor(self) -> None:
        self.reset()
        summary = self.out.with_name("summary.json")
        cluster = ["--master", "local-cluster[2,1,1536]", "--conf", "spark.executor.memory=1536m", "--summary", summary]
        with start([*self.command, *cluster], stdout=subprocess.DEVNULL) as process:
            self.wait_for_a_commit(process)
            executors = [p for p in family(process) if "CoarseGrainedExecutorBackend" in command_line(p)]
            kill([executors[0], *executors[0].children(recursive=True)])
            check(self.committed() < self._reviews, "an executor was killed mid-parse")
        check(json.loads(summary.read_text())["status"] == "published", "the same refresh finished")
        self.check_result()

    def fail_a_write(self) -> None:
        self.reset()
        limit = 4 << 20  # the report is larger, so this write fails last of all
        failed = measured(
            *self.command, exit_code=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        )
        self.recover(f"a write failed ({failed.output.splitlines()[-1]})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source")
    parser.add_argument("--reviews", type=int, default=8000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        trial = Trial(args.source, args.reviews, Path(work))
        trial.kill_driver("parse", trial.wait_for_a_commit)
        for stage, step in UNDER_WAY.items():

            def after_step(process: subprocess.Popen[str], step: str = step) -> None:
                next(line for line in process.stdout or () if line.startswith(f"{step}: done"))
                time.sleep(0.3)

            trial.kill_driver(stage, after_step)
        trial.kill_executor()
        trial.fail_a_write()


if __name__ == "__main__":
    main()
