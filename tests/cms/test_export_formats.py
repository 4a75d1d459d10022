import csv
import io
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cms.newsroom import DAY, FAR, article, ids, news, whole
from tests.cms.schemas import validator
from topics.formats import FORMATS
from topics.ninjs import ninjs


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("form", ["json", "ninjs", "ninjs-1.6"])
@pytest.mark.parametrize("cut", [[], ["--topics", 4], ["--kmeans", 3], ["--height", 0, "--keep-noise"]])
def test_the_sample_is_valid_in_each_format(sample_url, cli, form, cut):
    validator(form).validate(json.loads(cli("export", "--format", form, *cut).stdout))


def test_the_schema_names_every_field_and_refuses_a_broken_export(sample_url, cli):
    export = json.loads(cli("export").stdout)
    defined = validator("json").schema["$defs"]
    assert export["topics"][0].keys() == defined["topic"]["properties"].keys()
    assert export["topics"][0]["articles"][0].keys() == defined["article"]["properties"].keys()
    export["noise"][0]["id"] = 7
    assert not validator("json").is_valid(export)


def test_a_batch_is_valid(cli, jsonl):
    undated = {"body": "A note with no headline, date, source or link"}
    validator("json").validate(json.loads(cli("cluster", jsonl([*news(), undated]), "--method", "tfidf").stdout))


def test_ninjs_has_each_topic_as_a_composite_of_its_articles(sample_url, cli):
    topics = json.loads(cli("export").stdout)["topics"]
    wanted = [("composite", topic["label"], [one["id"] for one in topic["articles"]]) for topic in topics]
    new = json.loads(cli("export", "--format", "ninjs").stdout)["associations"]
    assert [
        (one["type"], one["headlines"][0]["value"], [part["altIds"][0]["value"] for part in one["associations"]])
        for one in new
    ] == wanted
    old = json.loads(cli("export", "--format", "ninjs-1.6").stdout)["associations"].values()
    assert [
        (one["type"], one["headline"], [part["altids"]["source"] for part in one["associations"].values()])
        for one in old
    ] == wanted


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(["https://a.test/", "http://[::1]:80/", "https://新闻.test/"]), st.text('a/?#%2F[] 中"|é'))
def test_any_link_becomes_a_uri_and_any_time_whole_seconds(origin, rest):
    entry = {"id": "1", "uid": "a-1", "title": "", "url": origin + rest, "source": "", "language": "", "copy_of": None}
    entry["published_at"] = "2025-06-10T08:00:00.123456+00:00"
    topic = {"id": "t-1", "story_id": "s-1", "label": "L", "keywords": [], "articles": [entry]}
    item = ninjs({"day": DAY, "topics": [topic]}, datetime.now(UTC))
    validator("ninjs").validate(item)
    assert item["associations"][0]["associations"][0]["versionCreated"] == "2025-06-10T08:00:00+00:00"


def test_csv_has_every_article_once_and_no_formula(newsroom):
    newsroom.ingest([*news(), article("ferry", 3, title='=HYPERLINK("x") ferry, "aground"', source="@desk")])
    newsroom.edit("rename", *whole("comet"), label="+SUM(A1)")
    data = newsroom.cli("export", "--format", "csv").stdout_bytes
    rows = {row["id"]: row for row in table(data)}
    assert data.startswith(b"\xef\xbb\xbf")
    assert sorted(row["id"] for row in table(data)) == ids(newsroom.export())
    assert (rows["ferry-3"]["title"], rows["ferry-3"]["source"]) == ('\'=HYPERLINK("x") ferry, "aground"', "'@desk")
    assert (rows["comet-0"]["label"], rows["comet-0"]["size"], rows["lone"]["kind"]) == ("'+SUM(A1)", "3", "standalone")
    assert "存款准备金率" in rows["央行-0"]["title"]


def test_changes_embargoes_and_withdrawals_hold_in_every_format(newsroom):
    newsroom.ingest([*news(), article("comet", 3, embargo_until=FAR)])
    newsroom.edit("rename", *whole("budget"), label="Libraries saved")
    newsroom.publish()
    newsroom.edit("hide", *whole("strike"))
    newsroom.withdraw("ferry", 1)
    for form in FORMATS:
        text = newsroom.cli("export", "--format", form).stdout
        assert all(kept in text for kept in ("Libraries saved", "ferry-0", "comet-2"))
        assert not any(gone in text for gone in ("strike", "Oxcombe", "ferry-1", "comet-3"))


def test_a_day_that_is_all_under_embargo_is_not_the_latest(newsroom):
    newsroom.ingest([*news(), article("comet", 3, "2025-06-11", embargo_until=FAR)])
    assert newsroom.export()["day"] == DAY


def test_a_file_is_replaced_whole_and_only_on_success(sample_url, cli):
    Path("out").mkdir()
    (path := Path("out/topics.csv")).write_text("old")
    cli("export", "--day", "1999-01-01", "-o", path, status=1)
    assert path.read_text() == "old"
    with path.open() as reader:
        cli("export", "--format", "csv", "-o", path)
        assert reader.read() == "old"
    assert len(table(path.read_bytes())) == 120
    assert list(Path("out").iterdir()) == [path]
