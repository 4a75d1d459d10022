"""Fictional articles for the tests."""

import json
import random

BRIDGE = [
    "Harbour bridge closes after cargo ship strikes a pier",
    "Cargo ship hits harbour bridge, forcing closure",
    "Harbour bridge shut as engineers inspect ship strike damage",
    "Ship strike closes harbour bridge to all traffic",
    "Drivers face long detour after ship hits harbour bridge",
]
NURSES = [
    "Nurses vote to strike over pay offer",
    "Nursing union announces strike after rejecting pay offer",
    "Hospitals brace for nurses' strike over pay",
]
UNRELATED = [
    "Rare orchid found growing in a disused quarry",
    "Central bank leaves interest rates unchanged",
    "Teenager wins national chess title",
    "Volcano erupts on remote island",
    "Museum returns bronze statues to Nigeria",
]
_PLACES = """Aldmoor Brevik Cassel Dunmere Elvash Farrow Gelden Hollin Istrel Jorvik Kestle Lunde Marrow Norvane Ostrel
Pellam Quarn Rendle Selwick Tolmen"""
_EVENTS = """zoo welcomes panda twins|airport runway flooded|mayor resigns over bribes|brewery recalls beer|
library roof collapses|wins hockey championship|opera singer retires|copper mine reopens|ferry fares doubled|
university discovers comet|prison riot ends|vineyard harvest ruined|tram drivers walk out|castle sold to hotelier|
measles outbreak spreads|casino licence revoked|marathon record broken|solar farm approved|bakery chain bankrupt|
dinosaur fossil unearthed"""
_TAILS = ["officials confirm", "in a surprise", "residents react", "at last"]


def articles(titles, prefix="", day="2025-03-04", **fields):
    return [
        {"id": f"{prefix}{number}", "title": title, "source": f"Outlet {number}"}
        | {"published_at": f"{day}T{8 + number // 60 % 12:02}:{number % 60:02}:00Z"}
        | fields
        for number, title in enumerate(titles)
    ]


def small_stories():
    """Twenty stories of two to four articles. An id starts with its story's letter."""
    events = _EVENTS.replace("\n", "").split("|")
    return [
        row
        for number, (place, event) in enumerate(zip(_PLACES.split(), events, strict=True))
        for row in articles([f"{place} {event}, {tail}" for tail in _TAILS[: 2 + number % 3]], chr(97 + number))
    ]


def big_story(count):
    """One earthquake, told in many ways."""
    choose = random.Random(0).choice
    parts = [
        ["Earthquake", "Powerful earthquake", "Strong quake", "Magnitude 7 earthquake", "Deadly earthquake"],
        ["hits", "strikes", "rocks", "devastates", "shakes"],
        ["Veshara", "northern Veshara", "Veshara's coast", "Veshara province"],
        ["killing dozens", "as rescuers dig", "toppling homes", "thousands flee", "aid arrives", "toll rises"],
    ]
    return articles([" ".join(map(choose, parts)) for _ in range(count)], "Q")


def parsed(result):
    return json.loads(result.stdout)


def groups(export):
    return sorted(sorted(article["id"] for article in topic["articles"]) for topic in export["topics"])


def everything(export):
    return [article for topic in export["topics"] for article in topic["articles"]] + export["noise"]


def kinds(export):
    return {article["id"]: article["kind"] for article in export["noise"]}


def topic_of(export, article_id):
    return next(topic for topic in export["topics"] if article_id in [article["id"] for article in topic["articles"]])
