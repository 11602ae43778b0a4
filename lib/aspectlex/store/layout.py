"""The names in an output folder.

    OUT/runs/NAME/        an immutable run: manifest.json, report.html, model/, and the files that it wrote
    OUT/current/000001    the name of a run; the highest number is the current one
    OUT/locks/            see `lock`
    OUT/forgotten/        see `forgotten`

A pointer is added last and never rewritten, so a reader sees a whole run or the one before. The manifest lists
each table's files, from OUT/runs, since a run may share files with earlier ones.
"""

import re

from aspectlex.applying.model import MODEL_FILES
from aspectlex.base.schemas import TABLES

STORE_FOLDERS = RUNS, POINTERS, LOCKS, FORGOTTEN = "runs", "current", "locks", "forgotten"
MANIFEST, REPORT, MODEL, STEPS, SCRATCH = "manifest.json", "report.html", "model", "steps", "writing"
CORPUS, WORK, ADDED = "corpus", "work", "added"
INTERNAL_TABLES = (CORPUS, "overview", "products")
"""Part of a run, as the published `TABLES` are, but for aspectlex alone."""
MODEL_PATHS = [f"{MODEL}/{name}" for name in MODEL_FILES]
BESIDE_TABLES = (MANIFEST, REPORT, *MODEL_PATHS)
"""A finished run's files that no manifest lists."""
RUN_NAME = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]{8}")


def table_folder(table: str, is_addition: bool = False) -> str:
    """A declared table's folder holds all of it, so a night's additions go elsewhere. Any other table is a cache."""
    if is_addition:
        return f"{ADDED}/{table}"
    return f"{WORK}/{table}" if is_cache(table) else table


def is_cache(table: str) -> bool:
    return table not in (*TABLES, *INTERNAL_TABLES)


def _any_of(*names: str) -> str:
    return f"(?:{'|'.join(map(re.escape, names))})"


_TABLE_FOLDER = rf"(?:(?:{ADDED}/)?{_any_of(*TABLES, *INTERNAL_TABLES)}|{WORK}/[a-z_]+)"
_PART = r"part-\d{5}-[0-9a-f]{8}-[-.\w]+\.parquet"
# Inside a run's folder, the only names that may be deleted. Hadoop adds a hidden checksum to each file.
OWN_FOLDER = re.compile(rf"{_any_of(ADDED, MODEL, STEPS, WORK)}|{_TABLE_FOLDER}(?:/_temporary(?:/.*)?)?")
OWN_FILE = re.compile(
    rf"(?:{_TABLE_FOLDER}/(?:_temporary/.*|\.?(?:{_PART}|_SUCCESS))"
    rf"|{STEPS}/\.?\d+\.json|{MODEL}/\.?{_any_of(*MODEL_FILES)}|\.?{_any_of(MANIFEST, REPORT, SCRATCH)})(?:\.crc)?"
)
