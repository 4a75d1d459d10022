import csv
import io
import os
import stat

import pytest

from topics.files import write_atomically
from topics.spreadsheet import spreadsheet_csv


def cells(row):
    return next(csv.reader(io.StringIO(spreadsheet_csv([row]).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1+1", "-5 degrees"])
def test_text_never_becomes_a_formula(text):
    assert cells([text]) == [f"'{text}"]


def test_numbers_and_plain_text_are_untouched():
    assert cells([-3, "-1,5", "-2e-3", None, 'a "b",\nc']) == ["-3", "-1,5", "-2e-3", "", 'a "b",\nc']


def test_chinese_is_marked_as_utf8():
    assert spreadsheet_csv([["岚川"]]) == b"\xef\xbb\xbf" + "岚川\r\n".encode()


def test_a_new_file_has_ordinary_permissions(tmp_path):
    (tmp_path / "ordinary").write_bytes(b"")
    write_atomically(tmp_path / "new", b"x")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_a_link_and_the_old_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o600)


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "day.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*day\.json"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
