"""The layout of an output folder, and reading its current run without Spark.

    OUT/runs/NAME/        an immutable run: its tables, model/ and manifest.json
    OUT/current/000001    the name of a run; the highest number is the current one

A pointer is added last and never rewritten, so a reader sees a whole run or the one before.
"""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyarrow import fs

from aspectlex.errors import UserError
from aspectlex.model import MODEL_FILES, Model
from aspectlex.schemas import FORMAT_VERSION

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset

RUNS, POINTERS, MANIFEST, MODEL, PARSES = "runs", "current", "manifest.json", "model", "parses"


def pointer_name(number: int) -> str:
    return f"{number:06d}"


def highest_pointer(names: Iterable[str]) -> int:
    """Zero if there is none."""
    return max((int(name) for name in names if name.isdecimal()), default=0)


def absolute(location: str) -> str:
    return location.rstrip("/") if "://" in location or location.startswith("file:") else os.path.abspath(location)


class Run:
    def __init__(self, location: str) -> None:
        """`location` is an output folder, or one run inside it."""
        self.location = absolute(location)
        self._path: str
        try:
            is_local = self.location.startswith("/")
            self._files, self._path = (
                (fs.LocalFileSystem(), self.location) if is_local else fs.FileSystem.from_uri(self.location)
            )
            pointers = self._files.get_file_info(fs.FileSelector(f"{self._path}/{POINTERS}", allow_not_found=True))
            if number := highest_pointer(pointer.base_name for pointer in pointers):
                inside = f"/{RUNS}/{self._read(f'{POINTERS}/{pointer_name(number)}').decode().strip()}"
                self._path, self.location = self._path + inside, self.location + inside
            self.manifest: dict[str, Any] = json.loads(self._read(MANIFEST))
        except (FileNotFoundError, NotADirectoryError) as error:
            raise UserError(f"{location} holds no finished run: give the --out folder of a refresh") from error
        except (OSError, ValueError) as error:
            raise UserError(f"cannot read {location}: {error}") from error
        if (version := self.manifest.get("format_version")) != FORMAT_VERSION:
            raise UserError(f"{location} has format version {version}, and this release reads {FORMAT_VERSION}")

    def _read(self, name: str) -> bytes:
        with self._files.open_input_stream(f"{self._path}/{name}") as stream:
            return bytes(stream.read())

    def inherited_settings(self) -> dict[str, Any]:
        """The run's settings that also govern how its lexicon is applied."""
        stored = self.manifest["settings"]
        return {
            "input": {name: stored["input"][name] for name in ("domain_column", "max_characters")},
            "parse": stored["parse"],
            "alignment": stored["alignment"],
        }

    def dataset(self, table: str) -> "Dataset":
        from pyarrow import dataset

        return dataset.dataset(f"{self._path}/{table}", filesystem=self._files, format="parquet")

    def table(self, name: str) -> pa.Table:
        return self.dataset(name).to_table()

    @cached_property
    def model(self) -> Model:
        return Model.from_files({name: self._read(f"{MODEL}/{name}") for name in MODEL_FILES})
