"""From the files, folders and globs that a user names to the files that are read."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from aspectlex.base.errors import UserError
from aspectlex.base.locations import FileEntry, absolute, explained, file_system, files_under, is_local
from aspectlex.reading.names import USUAL_NAMES, is_named
from aspectlex.reading.records import Record

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_WILDCARD = re.compile(r"[*?\[{]")
_OF_A_PROCESS = re.compile(r"/dev/(?:stdin$|fd/)|/proc/\w+/fd/")
_OF_A_STORE = re.compile(r"/(?:runs/\d{8}T\d{6}Z-[0-9a-f]{8}/.*|current/\d{6,}|locks/[0-9a-f-]+\.lock)$")


class InputFile(NamedTuple):
    entry: FileEntry
    origin: str
    """The input that named it."""
    folder_values: dict[str, str | None]
    """From folders such as `category=toys`, always as text, so that ids keep their zeros."""

    @property
    def location(self) -> str:
        return self.entry.location

    def marked(self, records: Iterable[Record]) -> Iterator[Record]:
        """The file's records, with its origin and its folders' values."""
        for file, line, fields, raw, cause, has_invalid_bytes, *_ in records:
            added: tuple[str, ...] = ()
            if self.folder_values and fields is not None:
                added, fields = tuple(self.folder_values.keys() - fields), self.folder_values | fields
            yield Record(file, line, fields, raw, cause, has_invalid_bytes, added, self.origin)


def folder_values(path: str) -> dict[str, str | None]:
    """No folder gives the review's id, which all its reviews would then share."""
    pairs = (map(unquote, folder.split("=", 1)) for folder in path.split("/")[:-1] if "=" in folder)
    found = {key: None if value == _NULL_PARTITION else value for key, value in pairs}
    return {key: value for key, value in found.items() if not any(is_named(p, key) for p in USUAL_NAMES["review_id"])}


def _folders_above(location: str, matches: list[FileEntry]) -> int:
    """How many of its files' leading folders are above an input: above its last name, or its first wildcard."""
    names = location.split("/")
    is_glob = [match.location for match in matches] != [location]
    return next((place for place, name in enumerate(names) if is_glob and _WILDCARD.search(name)), len(names) - 1)


def _without_stores(entries: list[FileEntry], above: int) -> list[FileEntry]:
    """An output folder within the input is no input. If it is the input, only the runs' own files are passed over."""
    inner = {entry.location: "/" + entry.location.split("/", above)[-1] for entry in entries}
    found = {path: store for path in inner.values() if (store := _OF_A_STORE.search(path))}
    stores = tuple({path[: store.start() + 1] for path, store in found.items() if path.count("/", 1, store.start())})
    return [entry for entry in entries if (path := inner[entry.location]) not in found and not path.startswith(stores)]


def _check_is_no_pipe(name: str, location: str) -> None:
    """An input is read twice, and by other processes."""
    is_special = os.path.exists(location) and not os.path.isfile(location) and not os.path.isdir(location)
    if is_local(location) and (is_special or _OF_A_PROCESS.match(location) or os.path.basename(location) == "-"):
        raise UserError(f"{name} is standard input, a pipe or a device, which cannot be read twice: save it to a file")


def input_files(inputs: Iterable[str]) -> list[InputFile]:
    """A file that is named twice is read once."""
    found: dict[str, InputFile] = {}
    for name in inputs:
        _check_is_no_pipe(name, location := absolute(name))
        with explained(f"cannot read {name}"):
            files = file_system(location)
            if not (matches := files.matches(location)):
                raise UserError(f"no such input: {name}")
            entries = [entry for match in matches for entry in files_under(files, match)]
        above = _folders_above(location, matches)
        for entry in _without_stores(entries, above):
            _check_is_no_pipe(entry.location, entry.location)
            found[entry.location] = InputFile(entry, location, folder_values(entry.location.split("/", above)[-1]))
    return list(found.values())
