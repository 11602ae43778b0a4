"""Run the product's commands as users do, and measure them."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from aspectlex.store.runs import Run

PROGRAMS = Path(sys.executable).parent
JOBS = Path(__file__).resolve().parent.parent / "jobs"
ENVIRONMENT = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}


@dataclass
class Measured:
    seconds: float
    peak_megabytes: Counter[str]
    """Resident, of `all` its processes together, of the `driver` (the first process) and of the `java` one."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_megabytes['all']:,} MB"


def start(arguments: Sequence[object], **options: Any) -> subprocess.Popen[str]:
    usual: dict[str, Any] = {"env": ENVIRONMENT, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(list(map(str, arguments)), text=True, start_new_session=True, **usual | options)


def family(process: subprocess.Popen[str]) -> list[psutil.Process]:
    with contextlib.suppress(psutil.NoSuchProcess):
        first = psutil.Process(process.pid)
        return [first, *first.children(recursive=True)]
    return []


def command_line(process: psutil.Process) -> str:
    """Empty for a process that has ended, even if it lingers as a zombie."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return " ".join(process.cmdline())
    return ""


def kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def measured(*arguments: object, exit_code: int = 0, **options: Any) -> Measured:
    peaks, began = Counter[str](), time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = start(arguments, stdout=log, **options)
        while process.poll() is None:
            now = Counter[str]()
            for member in family(process):
                with contextlib.suppress(psutil.Error):
                    size = member.memory_info().rss >> 20
                    now.update({"all": size, "driver" if member.pid == process.pid else member.name(): size})
            peaks |= now
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(min(0.5, 0.02 + (time.perf_counter() - began) / 10))
        seconds = time.perf_counter() - began
        log.seek(0)
        output = log.read()
    if process.returncode != exit_code:
        sys.exit(f"{arguments[:2]} ended with {process.returncode}:\n{output[-3000:]}")
    return Measured(seconds, peaks, output)


def contents(out: Path | str) -> list[list[str]]:
    """Of the current run's main tables, in an order that does not depend on their files."""
    run = Run(str(out))
    tables = (run.table(name).to_pylist() for name in ("lexicon", "mentions", "reviews", "summary"))
    return [sorted(json.dumps(row, default=str) for row in rows) for rows in tables]


def check(holds: object, claim: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        sys.exit(1)
