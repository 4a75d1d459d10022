"""The labels that `newstree evaluate` scores against."""

import pytest

from ingest.story_labels import read_story_labels
from topics.errors import NewstreeError


def test_a_story_is_one_however_it_was_typed(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("id,story\n1.0,Café levy\n2,cafe\u0301  levy.\n3,Ｃafé levy\n4,n/a\n5,n/a\n", "utf-8")
    stories = read_story_labels(path)
    assert stories["1"] == stories["2"] == stories["3"]
    assert stories["4"] != stories["5"]


def test_a_header_alone_is_refused(tmp_path):
    (path := tmp_path / "labels.csv").write_text("id,story\n")
    with pytest.raises(NewstreeError, match="has no labels"):
        read_story_labels(path)
