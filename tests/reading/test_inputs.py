import bz2
import io
import lzma
import os
import zipfile
from compression import zstd

import pytest

from aspectlex.base.errors import UserError
from aspectlex.reading import containers
from aspectlex.reading.files import file_records

CSV = b"text,rating\nGood,5\n"
ROW = {"text": "Good", "rating": "5"}


def fields(*inputs):
    return [record.fields for record in file_records(list(map(str, inputs)))]


def write(path, content=CSV):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


PACKED = {
    "a.csv.bz2": bz2.compress(CSV),
    "a.csv.zst": zstd.compress(CSV),
    "a.csv.xz": lzma.compress(CSV),
    "a.zip": zipped({"d/": "", "d/a.csv": CSV, "__MACOSX/d/._a.csv": "\0", "d/.DS_Store": "\0", "README.txt": "Hello"}),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_container_is_read_as_if_unpacked(tmp_path, name):
    assert fields(write(tmp_path / name, PACKED[name])) == [ROW]
    with pytest.raises(UserError, match=name):
        fields(write(tmp_path / name, PACKED[name][:-9]))


def test_a_zip_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "LARGEST_WHOLE", 1000)
    with pytest.raises(UserError, match="over the limit"):
        fields(write(tmp_path / "a.zip", zipped({"a.csv": CSV * 40, "b.csv": CSV * 40})))


def test_a_pipe_is_refused_and_not_taken_as_empty(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    for name in (tmp_path / "pipe.csv", tmp_path, "/dev/stdin", "-"):
        with pytest.raises(UserError, match="save it to a file"):
            fields(name)


def test_only_folders_within_an_input_become_columns(tmp_path):
    file = write((above := tmp_path / "user_id=42") / "in" / "category=toys" / "a.csv")
    assert fields(file) == [ROW]
    assert fields(above / "in") == fields(above / "in/*/*.csv") == fields(file.parent) == [{"category": "toys"} | ROW]
    assert fields(write(tmp_path / "id=42" / "a.csv").parent) == [ROW]


@pytest.mark.parametrize("out", ["out", "."])
def test_an_output_folder_within_the_input_is_not_read(tmp_path, out):
    write(tmp_path / "runs" / "a.csv")
    write(tmp_path / out / "locks" / "0a1b2c3d-7-0a1b2c3d.lock")
    assert fields(tmp_path) == [ROW]
    table = write(tmp_path / out / "runs" / "20270101T000000Z-0a1b2c3d" / "reviews" / "b.csv").parent
    write(tmp_path / out / "current" / "000001")
    assert fields(tmp_path) == fields(tmp_path / "**" / "*.csv") == fields(table) == [ROW]
