import threading
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from werkzeug import Response
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.cms.newsroom import DAY, news


@pytest.fixture
def visit(newsroom, start_app, browser, monkeypatch):
    monkeypatch.setattr(WSGIRequestHandler, "protocol_version", "HTTP/1.1")
    context, servers = browser.new_context(), []

    def visit():
        servers.append(server := make_server("127.0.0.1", 0, start_app(), threaded=True))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{server.port}/deliveries")
        return page

    yield visit
    context.close()
    for server in servers:
        server.shutdown()
        server.server_close()


def test_an_editor_sees_a_failure_and_sends_again(newsroom, hook, visit):
    newsroom.configure(hook.place, {"kind": "folder", "to": "<b>outbox"})
    hook.refusal = Response(status=410)
    newsroom.ingest(news(), status=3)
    page = visit()
    assert all(words in page.inner_text("main") for words in ("Paused", "410 Gone", "1 delivery is", "<b>outbox"))
    assert "s3cret" not in page.content()
    assert Axe().run(page).response["violations"] == []
    assert page.request.get(page.url.replace("deliveries", "health")).json()["failing_deliveries"] == 1
    hook.refusal = None
    with page.expect_navigation():
        page.get_by_role("button", name="Send now").click()
    assert (page.inner_text(".badge"), hook.last["day"]) == ("Delivered", DAY)
    page.goto(f"{page.url}?lang=zh")
    assert page.inner_text(".badge") == "已送达"


def test_publishing_and_hiding_in_the_explorer_go_out_at_once(newsroom, hook, start_app):
    def arrived(count):
        deadline = time.monotonic() + 30
        while len(hook.received) < count and time.monotonic() < deadline:
            time.sleep(0.02)
        return hook.last

    newsroom.configure(hook.place | {"when": "publish"})
    newsroom.ingest(news())
    app = start_app()
    app.config["WTF_CSRF_ENABLED"] = False
    client, running = app.test_client(), set(threading.enumerate())
    assert client.post(f"/ui/publish?day={DAY}&build={newsroom.days.open(DAY).build_id}").status_code == 200
    assert arrived(1)["cut"]["kind"] == "published"
    assert (
        client.post(f"/ui/edits?day={DAY}", json={"action": "hide", "uids": [newsroom.uid("lone")]}).status_code == 200
    )
    assert [one["id"] for one in arrived(2)["removed"]] == ["lone"]
    for thread in set(threading.enumerate()) - running:
        thread.join(5)


def test_with_no_deliveries_the_page_says_how_to_set_one_up(client):
    assert "kind: folder" in client.get("/deliveries").text
