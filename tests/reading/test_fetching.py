"""Against loopback servers that the tests start. No other address is ever contacted."""

import gzip
import json
import logging
import socket
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from ingest import fetching
from ingest.addresses import is_public, shown
from ingest.sources import read_sources
from topics.config import Config, Source

STORY = "The harbour bridge closed on Tuesday after a cargo ship struck its northern pier, the port said. " * 4
PAGE = f"<html><body><nav>Menu</nav><article><p>{STORY}</p></article></body></html>"
KEY = "k3y/with+signs"


def fetch(*locations, last=None, limits=None, **settings):
    stamps = {last.location: last.stamps} if last else {}
    sources = [Source(location=location, **settings) for location in locations]
    return list(read_sources(sources, Config(fetching=limits or {}), stamps))


def titles(reading):
    return [article.title for article in reading.articles]


def opml(*links):
    return (
        "<opml><body><outline>" + "".join(f'<outline xmlUrl="{link}"/>' for link in links) + "</outline></body></opml>"
    )


def teaser(link):
    return f"<title>Bridge</title><link>{link}</link><description>Read on</description>"


def silent(handler):
    handler.server.over.wait()


def dripping(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    while not handler.server.over.wait(0.05):
        handler.wfile.write(b" ")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(fetching, "_FIRST_PAUSE_SECONDS", 0.01)


@pytest.fixture
def all_public(monkeypatch):
    """Lets a second loopback server play a public one."""
    monkeypatch.setattr(fetching, "is_public", lambda address: True)


@pytest.mark.parametrize("bad", [silent, dripping])
def test_a_feed_that_never_answers_beside_a_good_one(serve, rss, bad):
    server = serve({"/bad": bad, "/good": rss("Ferry")})
    late, good = fetch(f"{server.url}/bad", f"{server.url}/good", limits={"deadline_seconds": 1.5})
    assert "deadline of 1.5 s" in late.error
    assert titles(good) == ["Ferry"]


def test_every_feed_fails_each_with_its_cause(serve):
    page = '<!doctype html><title>Just a moment</title><link rel="alternate" type="application/rss+xml" href="/rss">'
    server = serve(
        {"/page": page, "/text": "Try later", "/empty": (200, {}, ""), "/loop": (302, {"Location": "/loop"}, "")}
    )
    causes = {"/page": "HTML page", "/text": "Try later", "/empty": "empty", "/gone": "404", "/loop": "redirects"}
    readings = fetch(*(server.url + path for path in causes))
    for reading, cause in zip(readings, causes.values(), strict=True):
        assert cause in reading.error and not reading.stamps
    assert "names a feed at /rss" in readings[0].error
    assert server.hits["/gone"] == 1


def test_a_refused_connection():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        assert "no connection" in fetch(f"http://127.0.0.1:{bound.getsockname()[1]}/")[0].error


def test_an_article_page_in_place_of_last_runs_feed(serve, rss):
    server = serve(
        {"/": [rss("Ferry"), '<html><meta name="pubdate" content="2025-03-04"><h1>We have moved</h1></html>']}
    )
    assert "where the last run found RSS" in fetch(server.url, last=fetch(server.url)[0])[0].error


def test_conditional_requests(serve, rss):
    validators = {"ETag": '"v1"', "Last-Modified": "Tue, 04 Mar 2025 08:15:00 GMT"}
    server = serve({"/": [(200, validators, rss("A")), (304, {}, ""), rss("A"), rss("A")]})
    [first] = fetch(server.url)
    for _ in ("by 304", "by digest"):
        [again] = fetch(server.url, last=first)
        assert (again.unchanged, again.articles, again.stamps) == (True, [], first.stamps)
    asked = server.requests[1].headers
    assert [asked["If-None-Match"], asked["If-Modified-Since"]] == list(validators.values())
    assert fetch(server.url, last=first, name="Renamed")[0].articles
    assert "If-None-Match" not in server.requests[3].headers


def test_retries_are_bounded(serve, rss):
    cut = (200, {"Content-Length": 999}, "<rss>")
    server = serve({"/flaky": [(503, {}, ""), cut, rss("Ferry")], "/down": (500, {}, "")})
    flaky, down = fetch(f"{server.url}/flaky", f"{server.url}/down")
    assert titles(flaky) == ["Ferry"]
    assert "500" in down.error and server.hits["/down"] == 3


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_retry_after_beyond_the_deadline_ends_the_try(serve, wait):
    server = serve({"/": (429, {"Retry-After": wait}, "")})
    assert "asked for a wait" in fetch(server.url)[0].error
    assert server.hits["/"] == 1


def test_a_short_retry_after_is_waited_out(serve, rss, monkeypatch):
    pauses, sleep = [], fetching.asyncio.sleep
    monkeypatch.setattr(fetching.asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    server = serve({"/": [(429, {"Retry-After": "7"}, ""), rss("Ferry")]})
    assert titles(fetch(server.url)[0]) == ["Ferry"]
    assert 7 in pauses


@pytest.mark.parametrize(("per_host", "together"), [(3, True), (2, False)])
def test_feeds_are_fetched_together_up_to_the_limit_per_host(serve, rss, per_host, together):
    three = threading.Barrier(3, timeout=10 if together else 0.3)

    def meet(handler):
        with suppress(threading.BrokenBarrierError):
            three.wait()
        return rss("Ferry")

    server = serve({"/": meet})
    assert all(map(titles, fetch(*(f"{server.url}/?n={n}" for n in range(3)), limits={"per_host": per_host})))
    assert three.broken != together


def test_the_size_cap_holds_declared_streamed_or_packed(serve, rss, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_DOWNLOAD_BYTES", 10_000)
    packed = {"Content-Encoding": "gzip"}
    routes = {
        "/fine": (200, packed, gzip.compress(rss("Ferry").encode())),
        "/declared": (200, {"Content-Length": 10**12}, ""),
        "/streamed": lambda handler: handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n" + bytes(20_000)) and None,
        "/packed": (200, packed, gzip.compress(bytes(20_000))),
    }
    server = serve(routes)
    fine, *large = fetch(*(server.url + path for path in routes))
    assert titles(fine) == ["Ferry"]
    assert all("larger than the limit" in reading.error for reading in large)


def test_secrets_reach_the_server_and_nothing_else(serve, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("WIRE_KEY", KEY)
    server = serve({"/": lambda handler: json.dumps({"message": f"{handler.headers['X-Key']} at {handler.path}"})})
    [reading] = fetch(server.url + "/?k=${WIRE_KEY}", headers={"X-Key": "${WIRE_KEY}"})
    assert (server.requests[0].path, server.requests[0].headers["X-Key"]) == (f"/?k={KEY}", KEY)
    assert reading.location == server.url + "/?k=${WIRE_KEY}" and "*** at" in reading.error
    assert "k3y" not in repr(reading) + caplog.text


def test_a_secret_written_out_is_masked(serve, rss):
    server = serve({"/": rss(teaser("#top"))})
    [reading] = fetch(server.url.replace("//", "//desk:hunter2@") + "/?keyword=port&apiKey=abc123")
    assert server.requests[0].headers["Authorization"] == "Basic ZGVzazpodW50ZXIy"
    assert reading.location == server.url.replace("//", "//***@") + "/?keyword=port&apiKey=***"
    assert "hunter2" not in repr(reading) and "abc123" not in repr(reading)
    assert shown("wires/key=1.xml") == "wires/key=1.xml"


def test_a_missing_variable_is_named(serve, monkeypatch):
    monkeypatch.delenv("WIRE_KEY", raising=False)
    server = serve({})
    assert "WIRE_KEY is not set" in fetch(server.url, headers={"X-Key": "${WIRE_KEY}"})[0].error
    assert not server.requests


def test_no_secret_follows_a_redirect_to_another_server(serve, rss, monkeypatch, all_public):
    monkeypatch.setenv("WIRE_KEY", KEY)
    other = serve({"/": rss("Ferry")})
    echo = lambda handler: (302, {"Location": other.url + "/?" + handler.path.partition("?")[2]}, "")  # noqa: E731
    home = serve(
        {"/moved": (302, {"Location": "/away"}, ""), "/away": (302, {"Location": other.url}, ""), "/echo": echo}
    )
    login = home.url.replace("//", "//desk:hunter2@")
    moved, echoed = fetch(f"{login}/moved", home.url + "/echo?k=${WIRE_KEY}", headers={"X-Key": "${WIRE_KEY}"})
    assert titles(moved) == ["Ferry"] and "with a secret" in echoed.error
    assert all(request.headers["X-Key"] == KEY for request in home.requests)
    [request] = other.requests
    assert "X-Key" not in request.headers and "Authorization" not in request.headers


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_nothing_that_a_feed_supplies_leads_to_a_private_address(serve, rss, host):
    private = serve({"/": rss("Private")})
    link = f"http://{host}:{private.server_port}/"
    home = serve(
        {
            "/redirect": (302, {"Location": link}, ""),
            "/list": opml(link),
            "/teaser": rss(teaser(link)),
            "/paged": (200, {"Link": f'<{link}>; rel="next"'}, rss("A")),
        }
    )
    readings = fetch(*(home.url + path for path in home.routes), full_text=True)
    assert ["private address" in (r.error or r.rejects[0].cause) for r in readings] == [True] * 4
    assert not private.requests


def test_nothing_that_a_feed_supplies_leads_to_a_local_file_or_a_variable(serve, rss, tmp_path, monkeypatch):
    monkeypatch.setenv("WIRE_KEY", KEY)
    (path := tmp_path / "a.rss").write_text(rss("Private"))
    home = serve({"/redirect": (302, {"Location": path.as_uri()}, "")})
    home.routes["/list"] = opml(path, path.as_uri(), home.url + "/?k=${WIRE_KEY}", f"{home.url}/list")
    readings = fetch(f"{home.url}/redirect", f"{home.url}/list")
    assert len(readings) == 5 and all(reading.error for reading in readings)
    assert not any("k3y" in request.path for request in home.requests)


def test_the_address_that_was_checked_is_the_one_contacted(serve, rss, monkeypatch, all_public):
    other, asked, resolve = serve({"/": rss("Ferry")}), [], socket.getaddrinfo

    def only_loopback(host, *rest, **options):
        asked.append(host)
        return resolve("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    home = serve({"/": (302, {"Location": f"http://news.test:{other.server_port}/"}, "")})
    assert titles(fetch(home.url)[0]) == ["Ferry"]
    assert [host for host in asked if "news" in str(host)] == ["news.test"]
    assert other.requests[0].headers["Host"] == f"news.test:{other.server_port}"


def test_which_addresses_are_public():
    private = """127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 :: ::1 fe80::1
        fc00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""
    assert not any(map(is_public, private.split()))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_a_local_list_gives_a_reading_for_each_feed(serve, rss, tmp_path):
    server = serve({"/a": rss("Ferry")})
    (path := tmp_path / "feeds.opml").write_text(opml(f"{server.url}/a", f"{server.url}/b", f"{server.url}/a"))
    good, bad = fetch(str(path))
    assert (good.location, titles(good), bad.location) == (f"{server.url}/a", ["Ferry"], f"{server.url}/b")
    assert "404" in bad.error and fetch(str(path), last=good)[0].unchanged


def test_full_text_is_a_choice_and_is_fetched_once(serve, rss):
    first = rss(teaser("/bridge"))
    server = serve({"/": [first, first, rss(teaser("/pier"), teaser("/bridge"))], "/bridge": PAGE, "/pier": PAGE})
    assert fetch(server.url)[0].articles[0].body == "Read on"
    [full] = fetch(server.url, full_text=True)
    assert full.articles[0].body == STORY.strip()
    [later] = fetch(server.url, full_text=True, last=full)
    assert [article.url for article in later.articles] == [f"{server.url}/pier"]
    assert server.hits["/bridge"] == 1


def test_a_failed_full_text_keeps_the_teaser_and_is_tried_next_run(serve, rss):
    server = serve({"/": rss(teaser("/bridge")), "/bridge": [(503, {}, ""), PAGE]})
    [first] = fetch(server.url, full_text=True, limits={"retries": 0})
    assert first.articles[0].body == "Read on" and "503" in first.rejects[0].cause
    assert fetch(server.url, full_text=True, last=first)[0].articles[0].body == STORY.strip()


def test_rejects_and_failures_do_not_make_the_next_run_fetch_every_page_again(cli, serve, rss):
    feed = rss(teaser("/bridge"), teaser("/gone"), "<title>Vote</title><pubDate>03/04/2025</pubDate>")
    server = serve({"/": [feed, feed, (404, {}, ""), feed], "/bridge": PAGE})
    Path("config.yaml").write_text(f"method: tfidf\nsources: [{{location: '{server.url}', full_text: true}}]")
    said = [cli("ingest", status=status).stderr for status in (3, 3, 1, 3)]
    assert (server.hits["/bridge"], server.hits["/gone"]) == (1, 1)
    assert "ambiguous" in said[-1] and "2 read, 0 new" in said[-1]


def posts(days, header="Link", broken=None):
    def page(handler):
        number, total = int(handler.path.partition("page=")[2] or 1), (len(days) + 1) // 2
        if number == broken:
            return 404, {}, ""
        chosen = days[2 * number - 2 : 2 * number]
        body = [
            {"id": day, "date_gmt": f"2025-03-{day:02}T08:00:00", "title": {"rendered": str(day)}} for day in chosen
        ]
        link = {"Link": f'</?page={number + 1}>; rel="next"'} if number < total else {}
        return 200, link if header == "Link" else {header: total}, json.dumps(body)

    return page


@pytest.mark.parametrize("header", ["Link", "X-WP-TotalPages"])
def test_wordpress_is_paged_back_as_far_as_the_last_run(serve, header):
    server = serve({"/": posts([20, 15, 10, 5, 1], header)})
    [first] = fetch(server.url)
    assert titles(first) == ["20", "15", "10", "5", "1"]
    server.routes["/"] = posts([28, 25, 20, 15, 10, 5, 1], header)
    assert titles(fetch(server.url, last=first)[0]) == ["28", "25", "20", "15"]


def test_a_failed_page_is_reported_and_read_next_run(serve):
    server = serve({"/": posts([20, 15, 10], broken=2)})
    [first] = fetch(server.url)
    assert (titles(first), first.rejects[0].where) == (["20", "15"], "page 2")
    server.routes["/"] = posts([20, 15, 10])
    assert titles(fetch(server.url, last=first)[0]) == ["20", "15", "10"]


def test_pages_with_the_oldest_first_are_read_to_the_end_each_run(serve):
    server = serve({"/": posts([1, 5, 10])})
    [first] = fetch(server.url)
    server.routes["/"] = posts([1, 5, 10, 15])
    assert titles(fetch(server.url, last=first)[0])[-1] == "15"


def test_pages_that_go_round_in_a_circle_end(serve):
    feed = {"version": "https://jsonfeed.org/version/1", "next_url": "/", "items": [{"id": 1, "title": "A"}]}
    assert titles(fetch(serve({"/": json.dumps(feed)}).url)[0]) == ["A"]
