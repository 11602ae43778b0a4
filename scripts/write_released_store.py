"""Write tests/store/released.tar.xz: a store, a saved lexicon and a saved Spark ML pipeline of release 0.1.0.

    git worktree add ../released 2dc355c
    PYTHONPATH=../released/lib python scripts/write_released_store.py

The store has two runs: the model-written sample, with its catalogue and one override, and then a night that was
appended under a frozen lexicon. The reports are left out, since each holds 5 MB of Plotly.
"""

import contextlib
import json
import shutil
import tarfile
import tempfile
from importlib.resources import files
from pathlib import Path

from pyspark.ml import PipelineModel
from pyspark.sql import SparkSession

import aspectlex
from aspectlex.cli import main
from aspectlex.ml import AspectLexiconModel

ARCHIVE = Path(__file__).resolve().parent.parent / "tests" / "store" / "released.tar.xz"
NIGHT = [
    {"review_id": "a1", "user_id": "ann", "item_id": "p1", "date": "2026-01-05", "text": "The speaker is terrible."},
    {"review_id": "a2", "user_id": "bo", "item_id": "p2", "date": "2026-01-05", "text": "价格很高，屏幕很好。"},
    {"item_id": "p1", "text": "Great battery"},
]


def _refresh(*arguments: str) -> None:
    shared = ["--out=store", "--products=products.csv", "--set=input.domain_column=category"]
    if main(["refresh", *arguments, *shared]):
        raise SystemExit("the refresh failed")


def _packed(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    anonymous = entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)
    return None if entry.name.endswith("report.html") else anonymous


def write() -> None:
    for name in ("reviews.jsonl", "products.csv"):
        shutil.copy(str(files("aspectlex") / "demo" / name), name)
    Path("night.jsonl").write_text("".join(json.dumps(row | {"category": "phones"}) + "\n" for row in NIGHT))
    Path("overrides.toml").write_text('[merge]\nsound = ["speaker"]\n')
    _refresh("reviews.jsonl", "--overrides=overrides.toml")
    _refresh("night.jsonl", "--append", "--lexicon=store")
    model = AspectLexiconModel(domainCol="category")
    model.lexicon = aspectlex.load("store")
    model.lexicon.save("lexicon")
    PipelineModel([model]).save(str(Path("pipeline").resolve()))
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for name in ("store", "lexicon", "pipeline"):
            archive.add(name, filter=_packed)


if __name__ == "__main__":
    builder = SparkSession.builder.master("local[1]").config("spark.sql.shuffle.partitions", 1)
    with builder.getOrCreate(), tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write()
