"""Compressed files and zip archives, told by their first bytes."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from typing import IO, Any

from aspectlex.base.errors import UserError
from aspectlex.base.locations import is_hidden
from aspectlex.reading.records import LARGEST_WHOLE, too_large

ZIP_MAGIC = b"PK\x03\x04"
DAMAGE = (zlib.error, zipfile.BadZipFile, zstd.ZstdError, lzma.LZMAError)
_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
    rb"\xfd7zXZ": lzma.open,
}
_PACKED_SUFFIX = re.compile(r"\.(?:gz|bz2|zstd?|xz)$")
_ABOUT_THE_DATA = re.compile(r"(?:^|/)(?:readme|licen[cs]e)(?:\.\w+)?$", re.IGNORECASE)
_ENCRYPTED = 1


def _start(stream: IO[bytes]) -> bytes:
    start = stream.read(10)
    stream.seek(0)
    return start


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    start = _start(stream)
    return next((opener(stream) for magic, opener in _OPENERS.items() if re.match(magic, start)), stream)


def unpacked_name(name: str) -> str:
    return _PACKED_SUFFIX.sub("", name.lower())


def is_archive(name: str, stream: IO[bytes]) -> bool:
    """Office's documents are zips too."""
    if name.lower().endswith(".xlsx") or not _start(stream).startswith(ZIP_MAGIC):
        return False
    members = zipfile.ZipFile(stream).namelist()
    stream.seek(0)
    return not {"[Content_Types].xml", "mimetype"}.intersection(members)


def archive_members(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """As in a folder, hidden files are passed over, and with them macOS's `__MACOSX` and `.DS_Store`."""
    archive = zipfile.ZipFile(stream)
    members = [
        member
        for member in archive.infolist()
        if not (member.is_dir() or _ABOUT_THE_DATA.search(member.filename))
        and not any(is_hidden(part) for part in member.filename.split("/") if part != ".")
    ]
    if sum(member.file_size for member in members) > LARGEST_WHOLE:
        raise too_large(name)
    for member in members:
        if member.flag_bits & _ENCRYPTED:
            raise UserError(f"cannot read {name}: it has a password, so unzip it first")
        with archive.open(member) as content:
            yield member.filename, content
