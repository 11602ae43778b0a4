"""Prove a packed environment on a standalone master and two workers on loopback.

    python scripts/standalone_cluster.py environment.tar.gz

Each worker runs in a mount namespace in which the checkout and this Python's environment are empty folders, so its
executors have only the archive. Needs Linux and `unshare`.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

import pyspark

from processes import JOBS, check, contents, family, kill, measured, start

HIDDEN = list(dict.fromkeys([sys.prefix, str(JOBS.parent)]))
_HIDE = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1" || exit; shift; done; shift; exec "$@"'
ISOLATED = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", _HIDE, "sh", *HIDDEN, "--"]


def start_cluster(work: Path, stack: ExitStack) -> str:
    """PyPI's PySpark has no start-master.sh, so the classes are run directly, from a copy that the workers can see."""
    home = shutil.copytree(Path(pyspark.__file__).parent, work / "spark")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    master, spark_class = f"spark://127.0.0.1:{port}", [home / "bin" / "spark-class"]
    environment = {
        "PATH": os.defpath,
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
    }
    environment |= {
        "JAVA_HOME": os.environ.get("JAVA_HOME") or str(Path(shutil.which("java") or "").resolve().parent.parent)
    }
    environment["SPARK_MASTER_OPTS"] = "-Dspark.master.rest.enabled=false"
    common = ["--host", "127.0.0.1", "--webui-port", "0"]
    commands = [[*spark_class, "org.apache.spark.deploy.master.Master", "--port", port, *common]]
    for number in range(2):
        worker = ["org.apache.spark.deploy.worker.Worker", master, "--cores", 1, "--memory", "2g", *common]
        commands.append([*ISOLATED, *spark_class, *worker, "--work-dir", work / f"worker{number}"])
    for number, command in enumerate(commands):
        log = work / f"daemon{number}.log"
        process = start(command, env=environment, cwd=work, stdout=stack.enter_context(log.open("w")))
        stack.callback(lambda process=process: kill(family(process)))  # type: ignore[misc]
        while not any(sign in log.read_text() for sign in ("ALIVE", "Successfully registered")):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.2)
    return master


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archive", type=Path)
    archive = parser.parse_args().archive.resolve()
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        seen = subprocess.check_output([*ISOLATED, "ls", "-A", str(JOBS.parent)], cwd=work, text=True)
        check(not seen, "the workers cannot see the checkout")
        for name in ("reviews.jsonl", "products.csv"):
            (work / name).write_bytes((files("aspectlex.cli.demo") / name).read_bytes())
        arguments = [
            work / "reviews.jsonl",
            "--products",
            work / "products.csv",
            "--set",
            "input.domain_column=category",
        ]
        submit = ["spark-submit", "--master", start_cluster(work, stack), "--conf", "spark.driver.host=127.0.0.1"]
        packed = ["--properties-file", JOBS.parent / "conf" / "standalone.conf", "--archives", f"{archive}#environment"]
        packed += [
            "--conf",
            f"spark.pyspark.driver.python={sys.executable}",
            "--executor-memory",
            "2g",
            "--executor-cores",
            1,
        ]

        failed = measured(*submit, JOBS / "refresh.py", *arguments, "--out", work / "bare", exit_code=1, cwd=work)
        reason = next(line for line in failed.output.splitlines() if line.startswith("aspectlex: "))
        check("executor" in reason, f"without the archive, a refresh fails in {failed.seconds:.0f} s: {reason}")
        print(measured(*submit, *packed, JOBS / "doctor.py", cwd=work).output.strip())
        whole = measured(*submit, *packed, JOBS / "refresh.py", *arguments, "--out", work / "cluster", cwd=work)
        measured("aspectlex", "refresh", *arguments, "--out", work / "local")
        same = contents(work / "cluster") == contents(work / "local")
        check(same, f"with it, a refresh takes {whole.seconds:.0f} s, and its tables equal a local run's")


if __name__ == "__main__":
    main()
