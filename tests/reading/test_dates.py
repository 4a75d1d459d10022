import json
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.dates import Dates, UnsettledDateError
from topics.config import Config, Source


def lines(*dates, title="Ferry strike ends"):
    return "\n".join(json.dumps({"title": title, "published_at": date}) for date in dates)


def times(reading):
    return [article.published_at and f"{article.published_at:%Y-%m-%d %H:%M:%S}" for article in reading.articles]


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ("2020/1/10 14:33:00", "2020-01-10 14:33:00"),
        ("Sat, Dec 16 2023 02:02:33 PM", "2023-12-16 14:02:33"),
        ("2025年3月4日 下午3:05", "2025-03-04 15:05:00"),
        ("2025年03月04日15时05分", "2025-03-04 15:05:00"),
        ("2025年3月4日 星期二 凌晨12:30", "2025-03-04 00:30:00"),
        ("２０２５－０３－０４ １５：０５", "2025-03-04 15:05:00"),
        ("March 4th, 2025 at 12:15 a.m. EST", "2025-03-04 05:15:00"),
        ("July 4, 2025 3 p.m. ET", "2025-07-04 19:00:00"),
        ("Tue, 22 Nov 2005 14:59:44+0900", "2005-11-22 05:59:44"),
        ("Tue, 04 Mar 25 15:05:00 GMT+8", "2025-03-04 07:05:00"),
        ("Tue Mar 04 15:05:00 +0100 2025", "2025-03-04 14:05:00"),
        ("Tue Mar  4 15:05:00 2025", "2025-03-04 15:05:00"),
        ("Tue Mar 04 2025 15:05:00 GMT+0100 (Central European Time)", "2025-03-04 14:05:00"),
        ("03 Apr 02 1500 GMT", "2002-04-03 15:00:00"),
        ("04-Mar-2025", "2025-03-04 00:00:00"),
        ("Seg, 24 Set 2018 19:38:00 -0300", "2018-09-24 22:38:00"),
        ("mar, 14 ene 2025 10:00:00 +0100", "2025-01-14 09:00:00"),
        ("4. März 2025, 15:05 Uhr", "2025-03-04 15:05:00"),
        ("04.03.2025 15:05", "2025-03-04 15:05:00"),
        ("20140829T134951+0000", "2014-08-29 13:49:51"),
        ("2025-03-04 15:05:00 UTC", "2025-03-04 15:05:00"),
        ("2025-03-04 15:05:00.123 +0800 CST", "2025-03-04 07:05:00"),
        ("20250304150500", "2025-03-04 15:05:00"),
        (1741100700, "2025-03-04 15:05:00"),
        (1741100700000, "2025-03-04 15:05:00"),
        (45720.5, "2025-03-04 12:00:00"),
        ({"$date": "2025-03-04T15:05:00Z"}, "2025-03-04 15:05:00"),
    ],
)
def test_a_date_is_read_as_it_was_meant(read, spelling, expected):
    assert times(read("a.jsonl", lines(spelling))) == [expected]


@pytest.mark.parametrize(
    "spelling",
    ["n/a", "", None, 0, "3732-03-04", "0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 08:00:00 +0800", "02:02:33 PM",
     "March 2025", "2 hours ago", "2025-02-30", "2025"],
)  # fmt: skip
def test_less_than_a_believable_date_leaves_the_article_undated(read, spelling):
    reading = read("a.jsonl", lines(spelling))
    assert times(reading) == [None]
    assert not reading.rejects


def test_feed_dates_that_feedparser_misreads(read, rss):
    dates = ["2020/1/10 14:33:00", "Sat, Dec 16 2023 02:02:33 PM", "2025年3月4日 下午3:05"]
    reading = read("a.rss", rss(*(f"<title>T</title><pubDate>{date}</pubDate>" for date in dates)))
    assert times(reading) == ["2020-01-10 14:33:00", "2023-12-16 14:02:33", "2025-03-04 15:05:00"]


@pytest.mark.parametrize("spelling", ["2025-03-04 15:05", "Tue, 04 Mar 2025 15:05:00 CST"])
def test_no_zone_and_chinese_cst_take_the_sources_zone_else_the_newsrooms(read, spelling):
    text, newsroom = lines(spelling, title="港口大桥关闭"), {"timezone": "Asia/Tokyo"}
    assert times(read("a.jsonl", text, newsroom, timezone="Asia/Shanghai")) == ["2025-03-04 07:05:00"]
    assert times(read("a.jsonl", text, newsroom)) == ["2025-03-04 06:05:00"]


def test_cst_in_english_is_american_unless_the_newsroom_keeps_china_time(read):
    text = lines("Tue, 04 Mar 2025 15:05:00 CST")
    assert times(read("a.jsonl", text)) == ["2025-03-04 21:05:00"]
    assert times(read("a.jsonl", text, {"timezone": "Asia/Shanghai"})) == ["2025-03-04 07:05:00"]


def test_an_ambiguous_date_is_rejected_with_cause_and_fix(read):
    reading = read("a.csv", "title,date\nFerry,03/04/2025\nBridge,2025-03-04\n")
    [reject] = reading.rejects
    assert (reject.where, reject.raw) == ("line 2", "Ferry,03/04/2025")
    assert "'03/04/2025' is ambiguous" in reject.cause and "date_order" in reject.cause
    assert times(reading) == ["2025-03-04 00:00:00"]


def test_a_later_row_settles_the_order_and_rows_keep_their_places(read):
    reading = read("a.jsonl", lines("03/04/2025", "13/04/2025", "05/04/2025"), {"date_order": "MDY"})
    assert [time[:10] for time in times(reading)] == ["2025-04-03", "2025-04-13", "2025-04-05"]


def test_rows_that_disagree_settle_nothing(read):
    assert len(read("a.jsonl", lines("13/04/2025", "04/13/2025", "03/04/2025")).rejects) == 1


def test_the_config_settles_the_order(read):
    text = lines("03/04/2025")
    assert times(read("a.jsonl", text, {"date_order": "MDY"})) == ["2025-03-04 00:00:00"]
    assert times(read("a.jsonl", text, {"date_order": "MDY"}, date_order="DMY")) == ["2025-04-03 00:00:00"]
    assert times(read("a.jsonl", lines("25/03/04"), date_order="YMD")) == ["2025-03-04 00:00:00"]


def test_date_and_time_in_two_columns(read):
    assert times(read("a.csv", "Headline,Date,Time\nFerry,2025-03-04,02:02:33 PM\n")) == ["2025-03-04 14:02:33"]


@settings(derandomize=True, deadline=None)
@given(
    st.datetimes(datetime(1985, 1, 1), datetime(2026, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(["%Y/%m/%d %H:%M:%S %z", "%d %B %Y %I:%M:%S %p %z", "%b %d, %Y %H:%M:%S GMT%z", "%Y%m%dT%H%M%S%z"]),
)
def test_any_moment_survives_any_spelling(moment, quarters, pattern):
    moment = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    dates = Dates(Source(location="-"), Config())
    assert dates.read(moment.strftime(pattern)) == dates.read(format_datetime(moment)) == moment


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123456789-/.:+ TZ年月日²٣", max_size=25))
def test_anything_gives_utc_or_none_or_a_question(spelling):
    try:
        moment = Dates(Source(location="-"), Config()).published([spelling])
    except UnsettledDateError as error:
        assert "date_order" in str(error)
    else:
        assert moment is None or moment.tzinfo is UTC


@pytest.mark.parametrize("spelling", ["2025-03-14 15.30", "14.3.2025 klo 15.30", "14/03/2025 15.30.00"])
def test_a_time_written_with_dots(read, spelling):
    [article] = read("dots.csv", f"title,date\nBridge shut,{spelling}\n").articles
    assert article.published_at.isoformat() == "2025-03-14T15:30:00+00:00"
