import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.safety.serving import PASSWORD, csrf, sign_in
from topics.store import users


def is_signed_in(client):
    return client.get("/ui/whoami").status_code == 200


def sign_out(client):
    client.post("/sign-out", data={"csrf_token": csrf(client.get("/sources").text)})


def test_users_are_added_listed_and_removed(cli, add_user, database):
    add_user("ann")
    add_user("王芳", "--role", "viewer", password=PASSWORD + "\r")
    add_user("王芳", "--replace", password=PASSWORD + "\r")
    assert set(cli("user", "list").stdout.splitlines()) == {"ann\teditor", "王芳\tviewer"}
    with database.read() as connection:
        hashes = {user.password_hash for user in users.listed(connection)}
    assert len(hashes) == 2
    assert all(one.startswith("scrypt:") and users.matches(one, PASSWORD) for one in hashes)
    cli("user", "remove", "ANN")
    assert cli("user", "list").stdout == "王芳\tviewer\n"


@pytest.mark.parametrize(
    ("arguments", "password", "cause"),
    [
        (["add", "bo"], "short", "8 to 1,000"),
        (["add", "bo"], "", "8 to 1,000"),
        (["add", "bo"], "x" * 5000, "8 to 1,000"),
        (["add", "a\nb"], PASSWORD, "name is up to 64"),
        (["add", "Ann"], PASSWORD, "--replace"),
        (["add", "bo", "--replace"], PASSWORD, "no user named"),
        (["remove", "bo"], "", "no user named"),
    ],
    ids=["short", "empty", "long", "name", "taken", "replace-unknown", "remove-unknown"],
)
def test_a_bad_user_changes_nothing(store, cli, add_user, arguments, password, cause):
    add_user("ann")
    assert cause in cli("user", *arguments, stdin=password, status=1).stderr
    assert cli("user", "list").stdout == "ann\teditor\n"


@pytest.mark.parametrize("ending", ["password", "removal", "sign-out", "age"])
def test_an_ended_session_stays_ended(database_url, site, add_user, cli, monkeypatch, ending):
    add_user("ann")
    app = site()
    client, copy, elsewhere = (app.test_client() for _ in range(3))
    sign_in(client, "ann")
    sign_in(elsewhere, "ann")
    name = app.config["SESSION_COOKIE_NAME"]
    copy.set_cookie(name, client.get_cookie(name).value)
    assert is_signed_in(copy)
    if ending == "password":
        add_user("ann", "--replace", password="another password")
    elif ending == "removal":
        cli("user", "remove", "ann")
        add_user("ann")
    elif ending == "sign-out":
        sign_out(client)
    else:
        later = time.time() + 31 * 24 * 3600
        monkeypatch.setattr(time, "time", lambda: later)
    assert not is_signed_in(client)
    assert not is_signed_in(copy)
    assert is_signed_in(elsewhere) == (ending == "sign-out")


def test_guessing_is_limited_and_locks_nobody_else_out(store, site, add_user, monkeypatch):
    add_user("ann")
    add_user("bo")
    app = site()
    own, guesser = app.test_client(), app.test_client()
    sign_in(own, "ann")
    sign_out(own)
    spellings = ["ann", "Ann", "ANN ", "ａｎｎ", "aNn", "anN"]
    tries = [
        sign_in(guesser, name, "wrong", headers={"X-Forwarded-For": f"192.0.2.{number}"})
        for number, name in enumerate(spellings)
    ]
    assert [one.status_code for one in tries] == [401] * 5 + [429]
    assert 0 < int(tries[-1].headers["Retry-After"]) <= 300
    assert sign_in(guesser, "ann").status_code == 429
    assert sign_in(own, "ann").status_code == 303
    colleague = app.test_client()
    assert sign_in(colleague, "bo").status_code == 303
    sign_out(colleague)
    assert sign_in(colleague, "ann").status_code == 429
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert sign_in(guesser, "ann").status_code == 303


@pytest.mark.parametrize("name", ["ann", "nobody\0"])
def test_guesses_sent_together_are_limited_whether_or_not_the_user_exists(store, site, add_user, name):
    add_user("ann")
    app = site()
    with ThreadPoolExecutor(12) as pool:
        statuses = pool.map(lambda _: sign_in(app.test_client(), name, "wrong").status_code, range(12))
    assert sorted(statuses) == [401] * 5 + [429] * 7


def test_right_passwords_are_not_counted(store, site, add_user):
    add_user("wall", "--role", "viewer")
    app = site()
    assert {sign_in(app.test_client(), "wall").status_code for _ in range(7)} == {303}


def test_sign_in_leads_back_to_this_site_only(store, site, add_user):
    add_user("ann")
    client = site().test_client()
    wanted = "/diagnostics?day=2025-03-04&q=%E5%A4%AE%26"
    assert sign_in(client, "ann", address=client.get(wanted).location).location == wanted
    for away in ("//other.example", "https://other.example", "/\\other.example", "/\t/other.example", "/a\n"):
        assert client.get("/sign-in", query_string={"next": away}).location == "/"


@pytest.mark.parametrize("arrives_under", ["/news/tree", ""])
def test_links_and_cookies_follow_the_public_url(store, site, add_user, arrives_under):
    add_user("ann")
    client = site(public_url="https://desk.example/news/tree/").test_client(use_cookies=False)
    moved = client.get(f"{arrives_under}/sources", headers={"X-Forwarded-Host": "other.example"})
    assert moved.location == "/news/tree/sign-in?next=/sources"
    form = client.get(f"{arrives_under}/sign-in")
    assert all(link.startswith("/news/tree/") for link in form.text.split('href="')[1:] if link[0] != "#")
    done = client.post(
        f"{arrives_under}/sign-in?next=/sources",
        data={"name": "ann", "password": PASSWORD, "csrf_token": csrf(form.text)},
        headers={"Cookie": form.headers["Set-Cookie"].split(";")[0]},
    )
    assert done.location == "/news/tree/sources"
    cookies = done.headers.getlist("Set-Cookie")
    assert len(cookies) == 2
    for cookie in cookies:
        assert all(flag in cookie for flag in ("Secure", "HttpOnly", "Path=/news/tree;", "SameSite"))


def test_each_store_has_its_own_lasting_key(store, site, tmp_path):
    assert site().secret_key == site().secret_key != site(database=f"sqlite:///{tmp_path}/other.db").secret_key
