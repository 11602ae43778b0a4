import glob
import json
import os
import shutil
import socket
import subprocess
import tempfile
from importlib.resources import files
from pathlib import Path

import pytest

from aspectlex import cli
from aspectlex.spark.session import start_spark
from aspectlex.store.runs import Run

SAMPLE = str(files("aspectlex.cli.demo") / "reviews.jsonl")
PRODUCTS = str(files("aspectlex.cli.demo") / "products.csv")
ROOT = Path(__file__).parent.parent
POSTGRESQL_JAR = "/usr/share/java/postgresql.jar"
PASSWORD = "s3cret-Zq9"
BY_CATEGORY = ["--set", "input.domain_column=category"]


@pytest.fixture(scope="session")
def mounted(tmp_path_factory):
    """The local folder that is viewfs://tests/data."""
    return tmp_path_factory.mktemp("mounted")


@pytest.fixture(scope="session")
def spark(tmp_path_factory, mounted):
    hive = tmp_path_factory.mktemp("hive")
    settings = {
        "spark.hadoop.fs.viewfs.mounttable.tests.link./data": mounted.as_uri(),
        "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:memory:{hive.name};create=true",
        "spark.driver.extraJavaOptions": f"-Dderby.stream.error.file={hive}/derby.log",
        "spark.driver.extraClassPath": POSTGRESQL_JAR,
        "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
        "spark.sql.warehouse.dir": str(hive),
    }
    with start_spark("local[2]", settings, metastore=True) as session:
        yield session


@pytest.fixture(scope="session")
def demo_out(spark, tmp_path_factory):
    out = str(tmp_path_factory.mktemp("demo") / "out [1] 评论")
    assert cli.main(["demo", "--out", out]) == 0
    return out


@pytest.fixture(scope="session")
def demo_run(demo_out):
    return Run(demo_out)


@pytest.fixture
def run(capsys):
    """Runs a command that must succeed, and gives what it printed."""

    def succeed(*arguments):
        status, printed = cli.main(list(map(str, arguments))), capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return succeed


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail, and gives its one-line reason."""

    def fail(*arguments, status=1):
        assert cli.main(list(map(str, arguments))) == status
        last_line = capsys.readouterr().err.splitlines()[-1]
        assert last_line.startswith("aspectlex: ")
        return last_line

    return fail


@pytest.fixture
def postgresql():
    programs = sorted(glob.glob("/usr/lib/postgresql/*/bin"))
    if not programs or not os.path.exists(POSTGRESQL_JAR):
        pytest.skip("needs Debian's postgresql and libpostgresql-jdbc-java")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    owner = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            subprocess.run([f"{programs[-1]}/{program}", "-D", "data", *arguments], cwd=folder, user=owner, check=True)

        Path(folder, "password").write_text(PASSWORD)
        if owner:
            shutil.chown(folder, owner)
        run(
            "initdb",
            "--username=shop",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        )
        run("pg_ctl", "start", "--log=log", f"--options=-h 127.0.0.1 -p {port} -k {folder}")
        yield f"jdbc:postgresql://127.0.0.1:{port}/postgres?user=shop"
        run("pg_ctl", "stop", "--mode=immediate")


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def read_lines(path):
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def rows_of(run, table):
    return sorted(run.table(table).to_pylist(), key=repr)


def results(out):
    run = Run(str(out))
    return {table: rows_of(run, table) for table in ("lexicon", "mentions", "reviews", "summary")}


def manifest(out):
    return json.loads(Path(Run(str(out)).location, "manifest.json").read_bytes())


@pytest.fixture
def demo_copy(demo_out, tmp_path):
    """An output folder of its own, in which yesterday's run is the demo's."""
    return Path(shutil.copytree(demo_out, tmp_path / "out"))
