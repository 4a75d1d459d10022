import gzip
import re
import time

import pytest

from tests.safety.serving import sign_in
from topics.store import tokens
from webui.access import MAX_REQUEST_BYTES

pytestmark = pytest.mark.usefixtures("store")


def token_of(client):
    return {"X-CSRFToken": client.get("/ui/whoami").json["csrf"]}


@pytest.mark.parametrize("host", ["localhost", "localhost:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_needs_no_sign_in(site, host):
    assert site().test_client().get("/ui/whoami", headers={"Host": host}).json["may_edit"]


@pytest.mark.parametrize("host", ["other.example", "localhost.example:8000", "127.0.0.1.example", "a@localhost", "["])
def test_another_host_name_is_refused(site, host):
    client = site().test_client()
    for path in ("/ui/whoami", "/sources", "/health"):
        assert client.get(path, environ_overrides={"HTTP_HOST": host}).status_code in (400, 403)


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP", "Via"])
def test_a_forwarded_request_is_refused_without_sign_in(site, header):
    answer = site().test_client().get("/ui/whoami", headers={header: "127.0.0.1"})
    assert answer.status_code == 403
    assert "newstree user add" in answer.json["error"]["message"]


def test_another_machine_is_refused_under_any_server(site):
    assert site().test_client().get("/sources", environ_overrides={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403


def test_a_change_needs_this_sessions_token_and_this_site(site):
    app = site()
    client = app.test_client()
    assert client.post("/ui/whoami").status_code == 400
    token = token_of(client)
    assert client.post("/ui/whoami", headers=token_of(app.test_client())).status_code == 400
    assert client.post("/ui/whoami", headers=token | {"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert client.post("/ui/whoami", headers=token | {"Sec-Fetch-Site": "same-origin"}).status_code == 200


def test_a_token_outlasts_a_week_and_a_restart(site, monkeypatch):
    before, after = site().test_client(), site().test_client()
    token, name = token_of(before), before.application.config["SESSION_COOKIE_NAME"]
    after.set_cookie(name, before.get_cookie(name).value)
    later = time.time() + 7 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert after.post("/ui/whoami", headers=token).status_code == 200


@pytest.mark.parametrize("why", ["user", "exposed", "public_url"])
def test_every_route_needs_sign_in(site, add_user, why):
    app = site(exposed=why == "exposed", public_url="http://localhost" if why == "public_url" else None)
    client = app.test_client()
    if why == "user":
        assert client.get("/sources").status_code == 200
        add_user("ann")
    answered = set()
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<[^>]+>", "1", rule.rule)
        for method in rule.methods:
            answer = client.open(path, method=method)
            if answer.status_code != 401 and not (answer.location or "").startswith("/sign-in"):
                answered.add(rule.endpoint if path != "/health" else path)
    assert answered - {"/health"} == {"static", "plotly_js", "accounts.sign_in"}


def test_removing_the_last_user_does_not_open_a_running_server(site, add_user, cli):
    add_user("ann")
    client = site().test_client()
    sign_in(client, "ann")
    assert client.get("/ui/whoami").status_code == 200
    cli("user", "remove", "ann")
    assert client.get("/ui/whoami").status_code == 401
    assert "newstree user add" in client.get("/sign-in").text


@pytest.mark.parametrize(("role", "status"), [("viewer", 403), ("editor", 200)])
def test_only_an_editor_changes_things(site, add_user, role, status):
    add_user("Ann Lee", "--role", role)
    client = site().test_client()
    sign_in(client, "ann lee ")
    seen = client.get("/ui/whoami").json
    assert (seen["name"], seen["may_edit"]) == ("Ann Lee", role == "editor")
    assert client.post("/ui/whoami", headers=token_of(client)).status_code == status
    assert client.post("/sign-out", headers=token_of(client)).status_code == 303


def test_a_bearer_token_only_reads_the_api(site, add_user):
    add_user("ann")
    app = site()
    with app.extensions["days"].database.write() as connection:
        bearer = {"Authorization": f"Bearer {tokens.add(connection, 'cms')}"}
    client = app.test_client()
    seen = client.get("/api/v1/whoami", headers=bearer).json
    assert seen["may_edit"] is False
    assert client.post("/api/v1/whoami", headers=bearer | {"X-CSRFToken": seen["csrf"]}).status_code == 401
    assert client.get("/ui/whoami", headers=bearer).status_code == 401
    assert client.get("/sources", headers=bearer).status_code == 302
    wrong = client.get("/api/v1/whoami", headers={"Authorization": "Bearer nt_wrong"})
    assert (wrong.status_code, wrong.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"[" * 100_000, 400), (b'"\\ud800"', 400), (b"NaN", 400), (b" " * MAX_REQUEST_BYTES + b"1", 413), (b"[1]", 200)],
    ids=["nested", "surrogate", "nan", "large", "good"],
)
def test_a_bad_body_is_refused(site, body, status):
    client = site().test_client()
    answer = client.post("/ui/whoami", data=body, content_type="application/json", headers=token_of(client))
    assert answer.status_code == status
    assert status == 200 or answer.json["error"]["status"] == status


def test_a_failure_is_a_page_that_keeps_its_cause_for_the_log(site, add_user, caplog):
    add_user("ann")
    app = site()
    app.add_url_rule("/broken", "broken", lambda: {}["inner detail"])
    client = app.test_client()
    sign_in(client, "ann")
    crashed = client.get("/broken")
    with app.extensions["days"].database.write() as connection:
        connection.exec_driver_sql("DROP TABLE users")
    down = client.get("/sources?lang=zh")
    assert (crashed.status_code, down.status_code) == (500, 503)
    assert "无法连接数据库" in down.text
    for cause, page in (("inner detail", crashed), ("test.db", down)):
        assert cause in caplog.text
        assert cause not in page.text


def test_the_policy_allows_no_inline_code_and_no_other_site(site):
    headers = site().test_client().get("/sources").headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert not re.search(r"unsafe-inline|unsafe-eval|https?:|\*", policy)
    assert headers["Cache-Control"] == "no-store"


def test_scripts_are_compressed_and_revalidated(site):
    app = site()
    client, zipped = app.test_client(), {"Accept-Encoding": "gzip"}
    plotly = next(rule.rule for rule in app.url_map.iter_rules("plotly_js"))
    for path in (plotly, "/static/css/base.css"):
        answer = client.get(path, headers=zipped)
        assert gzip.decompress(answer.data) == client.get(path).data
    assert client.get(path, headers=zipped | {"If-None-Match": answer.headers["ETag"]}).status_code == 304
    assert "immutable" in client.get(plotly).headers["Cache-Control"]
