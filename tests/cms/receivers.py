"""A webhook receiver and a WordPress site on local ports."""

import base64
import itertools
import json
import threading
import time

from standardwebhooks import Webhook, WebhookVerificationError
from werkzeug import Request, Response
from werkzeug.serving import make_server

SECRET = "whsec_" + base64.b64encode(b"a fictional key, 32 bytes long..").decode()
PASSWORD = "abcd efgh ijkl mnop qrst uvwx"


def reply(value, status=200):
    return Response(json.dumps(value), status, mimetype="application/json")


class Receiver:
    """`refusal` is given in place of an answer. With `loses_answers`, what is posted is taken in all the same."""

    def __init__(self):
        self.refusal, self.loses_answers, self.delay, self.calls = None, False, 0, 0
        self.server = make_server("127.0.0.1", 0, Request.application(self._handle), threaded=True)
        self.url = f"http://127.0.0.1:{self.server.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def _handle(self, request):
        self.calls += 1
        request.get_data()
        time.sleep(self.delay)
        answer = self.refusal or self.answer(request)
        return Response(status=504) if self.loses_answers and request.method == "POST" else answer


class Hook(Receiver):
    """Signatures are checked by the convention's own reference library."""

    def __init__(self):
        super().__init__()
        self.received = []
        self.place = {"kind": "webhook", "to": f"{self.url}/hook/s3cret", "secret_env": "HOOK_SECRET", "when": "ingest"}

    def answer(self, request):
        try:
            Webhook(SECRET).verify(request.data, dict(request.headers))
        except WebhookVerificationError:
            return Response(status=401)
        except json.JSONDecodeError:  # raised only once the signature has passed
            assert request.mimetype == "text/csv"
        self.received.append((request.headers["webhook-id"], request.data))
        return Response(status=204)

    @property
    def last(self):
        return json.loads(self.received[-1][1])["data"]


class WordPress(Receiver):
    """The posts routes, as WP_REST_Posts_Controller behaves towards a contributor with an application password."""

    def __init__(self):
        super().__init__()
        self.posts, self.ticks, self.may_edit_published = {}, itertools.count(1), True
        self.place = {"kind": "wordpress", "to": self.url, "user": "desk", "secret_env": "WP_PASSWORD"}

    def save(self, post, **fields):
        for name, value in fields.items():  # kses pads numeric entities
            post[name] = {"raw": value.replace("&#9", "&#09")} if name in ("title", "content") else value
        post["modified"] = f"tick {next(self.ticks)}"
        return post

    def about(self, words):
        [post] = [post for post in self.posts.values() if words in post["content"]["raw"]]
        return post

    def answer(self, request):
        route = request.args.get("rest_route") or request.path.removeprefix("/wp-json")
        if not route.startswith("/wp/v2/posts"):
            return reply({"code": "rest_no_route"}, 404)
        if not (sent := request.authorization) or (sent.username, sent.password) != ("desk", PASSWORD):
            return reply({"code": "incorrect_password"}, 401)
        if number := route.removeprefix("/wp/v2/posts").strip("/"):
            return self._one(request, self.posts.get(int(number)))
        if request.method == "POST":
            post = self.save({"id": next(self.ticks), "status": "draft"}, **request.json)
            return reply(self.posts.setdefault(post["id"], post), 201)
        statuses, search = request.args.get("status", "publish").split(","), request.args.get("search", "")
        found = [post for post in self.posts.values() if post["status"] in statuses and search in str(post["content"])]
        return reply([self._in_context(request, post) for post in found[:10]])

    def _one(self, request, post):
        if not post:
            return reply({"code": "rest_post_invalid_id"}, 404)
        if post["status"] == "publish" and not self.may_edit_published:
            return reply({"code": "rest_forbidden_context" if request.method == "GET" else "rest_cannot_edit"}, 403)
        if request.method == "POST":
            return reply(self.save(post, **request.json))
        if request.method == "DELETE":
            forced = request.args.get("force") == "true"
            return reply({"deleted": bool(self.posts.pop(post["id"]))} if forced else self.save(post, status="trash"))
        return reply(self._in_context(request, post))

    def _in_context(self, request, post):
        rendered = {name: {"rendered": post[name]["raw"]} for name in ("title", "content")}
        return post if request.args.get("context") == "edit" else post | rendered
