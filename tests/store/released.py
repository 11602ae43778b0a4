"""What release 0.1.0 stored. scripts/write_released_store.py made it, and says what it holds."""

import tarfile
from pathlib import Path


def unpack(folder):
    """Gives the folder, which then has `store`, `lexicon` and `pipeline`."""
    with tarfile.open(Path(__file__).with_name("released.tar.xz")) as archive:
        archive.extractall(folder)
    return folder
