import json
from importlib.resources import files

import pytest

from aspectlex import cli
from aspectlex.runs import Run
from aspectlex.stages.session import start_spark

SAMPLE = str(files("aspectlex.demo") / "reviews.jsonl")
PRODUCTS = str(files("aspectlex.demo") / "products.csv")
BY_CATEGORY = ["--set", "input.domain_column=category"]


@pytest.fixture(scope="session")
def spark():
    with start_spark("local[2]") as session:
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

    def fail(*arguments):
        assert cli.main(list(map(str, arguments))) == 1
        last_line = capsys.readouterr().err.splitlines()[-1]
        assert last_line.startswith("aspectlex: ")
        return last_line

    return fail


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def read_lines(path):
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def rows_of(run, table):
    return sorted(run.table(table).to_pylist(), key=repr)
