import os
import stat

import pytest

from aspectlex.base.replacing import replacing


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444, 0o666])
def test_a_replaced_file_keeps_its_mode_and_is_private_until_then(tmp_path, mode):
    (target := tmp_path / "out.csv").write_text("old")
    target.chmod(mode)
    with replacing(str(target)) as scratch:
        scratch.write_text("new")
        assert stat.S_IMODE(scratch.stat().st_mode) == 0o600
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", mode)
    assert os.listdir(tmp_path) == ["out.csv"]


def test_a_redirected_stream_is_appended_to(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stream, replacing(f"/dev/fd/{stream.fileno()}") as scratch:
        scratch.write_text("later\n")
    assert log.read_text() == "earlier\nlater\n"
