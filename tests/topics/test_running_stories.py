"""Stories, ids and editors' changes over reruns and days."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.news import BRIDGE, NURSES, UNRELATED, articles, everything, groups, kinds, parsed, small_stories, topic_of
from topics.config import Config
from topics.cut import Cut
from topics.edits import Edit
from topics.store import editions, edits, stories
from topics.store.days import Days

DAY = "2025-03-04"


@pytest.fixture
def ingest(cli, jsonl, database):
    def run(rows, *options, day=DAY):
        cli("ingest", jsonl(rows), *options)
        return parsed(cli("export", "--day", day))

    return run


@pytest.fixture
def change(database):
    """Make an editor's change to articles named by their ids."""

    def make(action, ids=(), to=(), **fields):
        build = Days(database, Config()).open(DAY).build
        uid = dict(zip(build.id, build.uid, strict=True))
        edit = Edit(action=action, editor="desk", at=datetime.now(UTC), **fields)
        with database.write() as connection:
            return edits.append(connection, replace(edit, uids=[uid[i] for i in ids], to=[uid[i] for i in to]))

    return make


@pytest.mark.parametrize("method", ["hybrid", "tfidf"])
def test_one_story_on_three_days(ingest, method):
    days = ["2025-03-04", "2025-03-05", "2025-03-06"]
    found = []
    for number, day in enumerate(days):
        rows = articles(BRIDGE[number : number + 3], f"b{number}", day) + articles(UNRELATED[number:][:1], day, day)
        found.append(ingest(rows, "--method", method, day=day)["topics"][0])
    assert [topic["status"] for topic in found] == ["new", "continuing", "continuing"]
    assert len({topic["story_id"] for topic in found}) == 1
    assert found[-1]["days"] == [{"day": day, "size": 3} for day in days]


def test_a_lone_follow_up_joins_its_story_and_a_stranger_does_not(ingest):
    story_id = ingest(articles(BRIDGE) + articles(NURSES, "n"))["topics"][0]["story_id"]
    later = articles(["Harbour bridge reopens a week after ship strike", UNRELATED[0]], "x", "2025-03-11")
    noise = {article["id"]: article["story_id"] for article in ingest(later, day="2025-03-11")["noise"]}
    assert noise["x0"] == story_id != noise["x1"]


def test_an_earlier_day_that_comes_late_starts_the_story(ingest, cli):
    story_id = ingest(articles(BRIDGE[:3], "b", "2025-03-05"), day="2025-03-05")["topics"][0]["story_id"]
    [earlier] = ingest(articles(BRIDGE[2:]))["topics"]
    assert (earlier["story_id"], earlier["status"]) == (story_id, "new")
    assert parsed(cli("export"))["topics"][0]["status"] == "continuing"


def test_five_more_articles_leave_ids_and_changes(ingest, change):
    ingest(small_stories() + articles(BRIDGE[2:], "B"))
    change("rename", ["B0", "B1", "B2"], label="Bridge")
    change("pin", ["a0", "a1"])
    before = ingest([{"title": "Undated, so on another day"}])
    earlier = articles(BRIDGE[:2] + UNRELATED[:3], "late", published_at=f"{DAY}T00:01:00Z")
    after = ingest(earlier)
    assert {(t["id"], t["story_id"]) for t in after["topics"]} == {(t["id"], t["story_id"]) for t in before["topics"]}
    assert (topic_of(after, "late0")["label"], topic_of(after, "late0")["size"]) == ("Bridge", 5)
    assert after["topics"][0] == topic_of(after, "a0")


def test_an_old_id_resolves_after_a_merge_and_the_larger_part_keeps_it_in_a_split(ingest, cli, database):
    rows = articles(["Earthquake kills dozens in northern Japan", "Quake in northern Japan leaves dozens dead"], "e")
    rows += articles(["日本北部发生地震，造成40人死亡", "日本北部地震已致40人遇难", "日本北部强震致40人死亡"], "z")
    apart = ingest(rows, "--method", "tfidf")
    english, chinese = (topic_of(apart, key)["story_id"] for key in ("e0", "z0"))
    assert english != chinese
    cli("rebuild")
    assert [topic["story_id"] for topic in parsed(cli("export"))["topics"]] == [chinese]
    with database.read() as connection:
        assert stories.resolve(connection, english) == chinese
    cli("rebuild", "--method", "tfidf")
    split = parsed(cli("export"))
    assert topic_of(split, "z0")["story_id"] == chinese != topic_of(split, "e0")["story_id"]


def test_changes_hold_through_a_rebuild_and_are_undone(ingest, change, cli):
    before = ingest(articles(BRIDGE, "b") + articles(NURSES, "n") + articles(UNRELATED, "u"))
    made = [
        change("split", ["b3", "b4"]),
        change("merge", ["b0", "b1", "b2", "n0", "n1", "n2"]),
        change("move", ["u0"], to=["b3", "b4"]),
        change("filler", ["u1"]),
        change("hide", ["u2"]),
    ]
    cli("rebuild", "--method", "tfidf")
    after = parsed(cli("export"))
    assert groups(after) == [["b0", "b1", "b2", "n0", "n1", "n2"], ["b3", "b4", "u0"]]
    assert kinds(after) == {"u1": "filler", "u3": "standalone", "u4": "standalone"}
    for edit in made:
        change("undo", undoes=edit.id)
    assert groups(parsed(cli("export"))) == groups(before)


def test_a_hidden_story_stays_hidden_as_it_grows(ingest, change):
    ingest(articles(BRIDGE[:3], "b") + articles(NURSES, "n"))
    change("hide", ["b0", "b1", "b2"])
    after = ingest(articles([BRIDGE[3], UNRELATED[0]], "late"))
    assert sorted(article["id"] for article in everything(after)) == ["late1", "n0", "n1", "n2"]


def test_an_edition_is_not_altered_by_a_rebuild(ingest, change, cli, database):
    ingest(articles(BRIDGE[:3], "b") + articles(NURSES, "n"))
    day = Days(database, Config()).open(DAY)
    with database.write() as connection:
        editions.publish(connection, day, Cut(topics=1), "desk")
    published = parsed(cli("export"))
    assert (published["cut"]["kind"], len(published["topics"])) == ("published", 1)
    change("rename", ["b0", "b1", "b2"], label="Later")
    assert ingest(articles(BRIDGE[3:], "late")) == published
    assert len(everything(parsed(cli("export", "--height", 0.5)))) == 8
    change("hide", ["n0"])
    assert len(everything(parsed(cli("export")))) == 5


@pytest.mark.parametrize("method", ["hybrid", "tfidf"])
def test_marks_and_rescues_teach_later_days(ingest, change, method):
    titles = ["Vessels berthed at Selwick docks, list 41", "Leo horoscope: luck at 10"]
    assert kinds(ingest(articles(titles), "--method", method)) == {"0": "standalone", "1": "filler"}
    change("filler", ["0"])
    change("rescue", ["1"])
    later = articles([title[:-1] + "2" for title in titles], "x", "2025-03-05")
    assert kinds(ingest(later, "--method", method, day="2025-03-05")) == {"x0": "filler", "x1": "standalone"}


def test_a_dated_series_becomes_filler(ingest):
    verdicts = []
    for number in (4, 5, 6):
        day = f"2025-03-0{number}"
        rows = articles([f"Selwick port movements, March {number}", f"Flood toll rises to {number}0"], day, day)
        verdicts.append(sorted(kinds(ingest(rows, "--method", "tfidf", day=day)).items()))
    assert [kind for _, kind in verdicts[0]] == ["standalone", "standalone"]
    assert [kind for _, kind in verdicts[2]] == ["filler", "standalone"]


def test_newsroom_rules(cli, jsonl, tmp_path):
    (tmp_path / "config.yaml").write_text(
        "filler:\n  titles: ['^Volcano']\n  urls: [/partner/]\n  never: [Aries]\n"
        "  examples: [Teenager wins the national chess championship]\n"
    )
    rows = articles([*UNRELATED, "Aries horoscope: a bold day"])
    rows[0]["url"] = "https://news.example/partner/orchid"
    flagged = [key for key, kind in kinds(parsed(cli("cluster", jsonl(rows)))).items() if kind == "filler"]
    assert sorted(flagged) == ["0", "2", "3"]


def test_configured_noise(cli, jsonl, tmp_path):
    path = jsonl(articles(BRIDGE, "b") + articles(NURSES[:2], "n"))
    (tmp_path / "config.yaml").write_text("noise: {min_points: 3}")
    assert kinds(parsed(cli("cluster", path))) == {"n0": "standalone", "n1": "standalone"}
    (tmp_path / "config.yaml").write_text("noise: {radius: 0.01}")
    assert len(kinds(parsed(cli("cluster", path)))) == 7
