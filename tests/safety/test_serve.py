import http.client
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.safety.serving import PASSWORD, accessibility_faults, sign_in

pytestmark = pytest.mark.usefixtures("store")


class Proxy(BaseHTTPRequestHandler):
    """Passes everything to the server at `self.server.upstream`, and rewrites Host as nginx does."""

    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream)
        upstream.request(self.command, self.path, body, headers | {"X-Forwarded-For": "192.0.2.1"})
        answer = upstream.getresponse()
        self.send_response_only(answer.status)
        for header in answer.getheaders():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(answer.read())
        upstream.close()

    do_GET = do_POST = forward


@pytest.fixture
def proxy():
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_it_refuses_to_serve_openly(cli):
    assert "newstree user add" in cli("serve", "--host", "0.0.0.0", "--port", 0, status=1).stderr
    Path("config.yaml").write_text("public_url: https://desk.example/\n")
    assert "newstree user add" in cli("serve", "--port", 0, status=1).stderr


def test_a_port_in_use_and_a_bad_host_are_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in cli("serve", "--port", port, status=1).stderr
    assert "no address of this machine" in cli("serve", "--host", "a..b", status=1).stderr


def test_an_open_server_refuses_proxies_and_closes_when_a_user_is_added(serve, proxy, add_user):
    server = serve()
    proxy.upstream = httpx.URL(server.url).port
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        with ThreadPoolExecutor(20) as pool:
            assert set(pool.map(lambda _: client.get("/sources").status_code, range(60))) == {200}
        assert client.get(f"http://127.0.0.1:{proxy.server_port}/sources").status_code == 403
        with socket.create_connection(("127.0.0.1", proxy.upstream)) as bare:
            bare.sendall(b"GET /sources HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
            assert b" 403 " in bare.recv(100)
        add_user("ann")
        assert client.get("/sources", headers={"Authorization": "Bearer nt_private"}).status_code == 302
        sign_in(client, PASSWORD, "typed in the wrong field")
        sign_in(client, "ann")
        assert client.get("/sources?q=private").status_code == 200
        client.get("/one%0Atwo")
        cookies = list(client.cookies.values())
    log = server.log.read_text()
    assert "127.0.0.1 ann GET /sources 200" in log
    assert "failed sign-in as an unknown user" in log
    assert "/one%0Atwo 404" in log
    assert not [secret for secret in ("private", "horse", "wrong field", *cookies) if secret in log]


def test_signing_in_and_out_in_a_browser_behind_a_proxy(serve, proxy, add_user, new_page):
    public = f"http://127.0.0.1:{proxy.server_port}/desk/tree"
    Path("config.yaml").write_text(f"public_url: {public}\n")
    add_user("ann")
    server = serve()
    assert public in server.line
    proxy.upstream = httpx.URL(server.url).port
    page = new_page()
    page.goto(f"{public}/sources")
    assert not accessibility_faults(page)
    page.get_by_label("User name").fill("ann")
    page.get_by_label("Password").fill("not this one")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    assert not accessibility_faults(page)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{public}/sources")
    page.goto(f"{public}/nothing")
    expect(page.get_by_role("heading")).to_have_text("Not found")
    assert not accessibility_faults(page)
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_url(f"{public}/sign-in")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("heading")).to_have_text("登录")
    page.goto(public)
    expect(page).to_have_url(f"{public}/sign-in")
    assert [error.partition("status of ")[2][:3] for error in page.errors] == ["401", "404"]
