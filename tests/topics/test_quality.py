"""The sample's last day, whose stories are known, through the commands."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.news import BRIDGE, NURSES, UNRELATED, articles, everything, groups, parsed, topic_of
from topics.article import Article
from topics.config import Config
from topics.cut import Cut
from topics.export import export
from topics.store.database import Database
from topics.store.days import Days
from topics.text.cleaning import clean


@pytest.fixture
def day(sample_url):
    database = Database(sample_url)
    yield Days(database, Config()).open("2025-03-05")
    database.close()


def test_suggested_cut_finds_the_stories(cli, sample_files):
    scores = parsed(cli("evaluate", sample_files[-1], "--json"))
    assert scores["articles"] == 120
    assert 0.95 < scores["suggested"]["bcubed"]["f1"] <= scores["best"]["bcubed"]["f1"]


def test_filler_is_told_from_news(cli, sample_url, sample_files):
    truth = json.loads(sample_files[-1].with_suffix(".truth.json").read_text())
    flagged = {article["id"] for article in parsed(cli("export"))["noise"] if article["kind"] == "filler"}
    assert flagged == {key for key, story in truth.items() if story.startswith("filler")}


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1.2), st.floats(0, 1.2), st.booleans())
def test_every_article_stands_once_and_cuts_nest(day, one, other, keep_noise):
    low, high = (export(day.cut(Cut(height=height, keep_noise=keep_noise))) for height in sorted((one, other)))
    assert sorted(article["uid"] for article in everything(low)) == sorted(day.build.uid)
    assert len({topic["id"] for topic in low["topics"]}) == len(low["topics"])
    assert all(any(set(part) <= set(whole) for whole in groups(high)) for part in groups(low))


@pytest.mark.parametrize("keep_noise", [False, True])
def test_a_number_of_topics_is_met(day, keep_noise):
    assert [len(day.cut(Cut(topics=k, keep_noise=keep_noise))) for k in range(1, 21)] == list(range(1, 21))
    assert len(day.cut(Cut(kmeans=8, keep_noise=keep_noise))) == 8


def test_a_desk_is_labelled_by_phrases_and_a_story_by_a_headline(day):
    assert all(topic.label in day.build.headline for topic in day.cut().page())
    [whole] = day.cut(Cut(topics=1)).page()
    assert whole.label == " · ".join(whole.keywords[:3])


def test_one_branch_is_cut_without_moving_the_rest(day):
    before = day.cut()
    first, last = (day.build.uid[row] for row in before.rows(0)[[0, -1]])
    finer = export(day.cut(Cut(branches=((first, last, 0.3),))))
    parted = {day.build.id[row] for row in before.rows(0)}
    assert sorted(parted) not in groups(finer)
    assert [ids for ids in groups(finer) if not parted & set(ids)] == [
        ids for ids in groups(export(before)) if set(ids) != parted
    ]


def test_reprints_fold_under_the_earliest_and_do_not_lift_a_topic(cli, jsonl):
    wire = "The port said so on Tuesday. " + " ".join(f"{line}." for line in BRIDGE)
    reprints = articles(BRIDGE, "r", body=wire)
    reprints[3]["body"] += " Reporting by staff."
    found = parsed(cli("cluster", jsonl(reprints[::-1] + articles(NURSES, "n"))))
    assert [(topic["size"], topic["outlets"]) for topic in found["topics"]] == [(3, 3), (5, 5)]
    original, *copies = found["topics"][1]["articles"]
    assert (original["id"], original["copy_of"]) == ("r0", None)
    assert {article["copy_of"] for article in copies} == {original["uid"]}


def test_site_names_join_nothing_and_leave_labels(cli, jsonl):
    titles = [f"{title} - The Selwick Evening Chronicle" for title in [*NURSES, *UNRELATED]]
    found = parsed(cli("cluster", jsonl(articles(titles)), "--method", "tfidf"))
    assert groups(found) == [["0", "1", "2"]]
    assert found["topics"][0]["label"] in NURSES
    assert {article["title"] for article in everything(found)} == set(titles)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_label_is_in_the_newsrooms_language(cli, jsonl, tmp_path, language):
    titles = {"en": "Earthquake kills 40 in northern Japan", "zh": "日本北部发生地震，造成40人死亡"}
    (tmp_path / "config.yaml").write_text(f"language: {language}")
    assert topic_of(parsed(cli("cluster", jsonl(articles(titles.values())))), "0")["label"] == titles[language]


def test_keywords_are_whole_phrases(cli, jsonl):
    found = parsed(cli("cluster", jsonl(articles(BRIDGE, "b") + articles(NURSES, "n"))))
    assert {word.lower() for word in topic_of(found, "b0")["keywords"][:2]} == {"harbour bridge", "ship strikes"}


def test_scores_by_hand(cli, jsonl, tmp_path):
    (tmp_path / "labels.csv").write_text("ID;Story\n0;x\n1;x\n2;y\n3;y\n4;\n99;z\n")
    scores = parsed(cli("evaluate", jsonl(articles(BRIDGE)), "labels.csv", "--json"))
    assert (scores["stories"], scores["suggested"]["groups"], scores["labels_unused"]) == (3, 1, 1)
    assert scores["suggested"]["bcubed"] == {"precision": 0.36, "recall": 1, "f1": 0.5294}
    assert scores["suggested"]["pairwise"] == {"precision": 0.2, "recall": 1, "f1": 0.3333}
    (tmp_path / "labels.csv").write_text("id,story\n77,x\n")
    assert "no label" in cli("evaluate", jsonl(articles(BRIDGE)), "labels.csv", status=1).stderr


@pytest.mark.parametrize("language", ["en", "zh"])
def test_keywords_are_in_the_newsrooms_language(cli, jsonl, tmp_path, language):
    titles = ["Earthquake kills 40 in northern Japan", "Northern Japan earthquake leaves 40 dead"]
    titles += ["日本北部发生地震，造成40人死亡", "日本北部地震已致40人死亡"]
    (tmp_path / "config.yaml").write_text(f"language: {language}")
    [topic] = parsed(cli("cluster", jsonl(articles(titles))))["topics"]
    assert [word.isascii() for word in topic["keywords"][:2]] == [language == "en"] * 2


def test_a_topic_labelled_from_a_sample_keeps_its_articles_and_subject(day, monkeypatch):
    [whole] = day.cut().page(0, 1)
    monkeypatch.setattr("topics.labels.MOST_WEIGHED", len(whole.rows) // 2)
    [sampled] = day.cut().page(0, 1)
    assert sorted(sampled.rows) == sorted(whole.rows)
    assert set(sampled.keywords[:3]) & set(whole.keywords[:3])


def test_the_business_desks_deals_are_not_shopping(cli, jsonl):
    news = ["Quarn Freight eyes deals in Asia after record year", "Norvane Air shares sold at a steep discount: source"]
    shopping = ["The 12 best holiday deals on headphones", "These kettle deals save you £30 today"]
    noise = parsed(cli("cluster", jsonl(articles(news + shopping))))["noise"]
    assert {article["title"] for article in noise if article["kind"] == "filler"} == set(shopping)


def test_a_sign_off_with_no_full_stop_before_it_is_no_part_of_the_text():
    teasers = [*UNRELATED, *NURSES]
    signed = [Article(title="News", body=f"{line} Read it all at Quillon Online", source="QO") for line in teasers]
    assert [text.opening for text in clean(signed)] == teasers
    assert all(text.opening.endswith("Quillon Online") for text in clean(signed[:3]))
