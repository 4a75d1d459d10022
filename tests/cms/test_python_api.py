import json
import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import pytest

import newstree
from tests.cms.newsroom import FAR, article, ids, news


def test_dicts_and_paths_give_what_the_command_gives(cli, jsonl):
    path = jsonl(news())
    printed = json.loads(cli("cluster", path, "--method", "tfidf", "--topics", 3).stdout)
    for given in (news(), iter(news()), path, str(path), [jsonl(news()[:5]), *news()[5:]]):
        assert newstree.cluster(given, method="tfidf").cut(topics=3).export == printed


def test_articles_and_a_tables_values_are_understood():
    when = datetime(2025, 6, 10, 8, tzinfo=UTC)
    given = [
        newstree.Article(id="1", title="Ferry Marigold runs aground off Quillon Point", published_at=when),
        {"ID": np.int64(2), "Headline": "Ferry Marigold aground off Quillon Point", "date": when, "url": float("nan")},
    ]
    [topic] = newstree.cluster(given, method="tfidf").cut().topics
    found = sorted((one["id"], one["published_at"], one["url"]) for one in topic["articles"])
    assert found == [("1", when.isoformat(), None), ("2", when.isoformat(), None)]


def test_the_sample_with_the_default_model():
    tree = newstree.cluster(newstree.SAMPLE)
    assert len(tree) == len(tree.cut().rows()) == 120
    assert len(tree.cut(topics=4).topics) == 4
    assert tree.cut().height == tree.suggested
    assert tree.cut().topics[0]["label"] in repr(tree.cut())


def test_what_is_left_out_is_said():
    with pytest.warns(UserWarning, match="item 17: it has neither"):
        tree = newstree.cluster([*news(), {"title": ""}, article("comet", 3, embargo_until=FAR)], method="tfidf")
    assert (len(tree.problems), ids(tree.cut().export)) == (1, sorted(one["id"] for one in news()))


@pytest.mark.parametrize(
    ("given", "settings", "cause"),
    [
        ([], {}, "no articles"),
        ([3], {}, "not 3"),
        (None, {}, "not None"),
        ({"title": ["One", "Two"], "id": [1]}, {}, "different lengths"),
        ("missing.jsonl", {}, "missing.jsonl"),
        ([{"colour": "red"}], {}, "no key is a title"),
        (news(), {"metod": "tfidf"}, "did you mean method"),
    ],
)
def test_bad_input_names_its_cause(given, settings, cause):
    with pytest.raises(newstree.NewstreeError, match=cause):
        newstree.cluster(given, **settings)


@pytest.mark.parametrize("cut", [{"topics": "3"}, {"kmeans": 2.0}, {"height": "high"}])
def test_a_cut_of_the_wrong_type_names_its_cause(cut):
    with pytest.raises(newstree.NewstreeError, match="number, not"):
        newstree.cluster(news(), method="tfidf").cut(**cut)


def test_columns_are_rows_and_an_empty_cell_is_no_text():
    class NAType:
        def __str__(self):
            return "<NA>"

    columns = {"title": ["Ferry runs aground", "Beekeeper finds coins"], "source": ["Port Post", NAType()]}
    rows = newstree.cluster(columns, method="tfidf").cut().rows()
    assert sorted(row["title"] for row in rows) == sorted(columns["title"])
    assert "<NA>" not in [row["source"] for row in rows]


def test_help_loads_nothing_heavy():
    code = "import sys, atexit, newstree.cli; atexit.register(lambda: print(*sys.modules)); newstree.cli.main()"
    loaded = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True).stdout.split()
    assert "newstree.commands.export" in loaded
    assert not {"numpy", "pydantic", "sqlalchemy", "flask"} & set(loaded)
