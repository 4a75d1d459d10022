"""A webhook, signed as Standard Webhooks 1.0 lays down."""

import base64
import hmac
import time
from datetime import UTC, datetime

import orjson

from topics.config import Delivery
from topics.deliveries.calls import call, check
from topics.deliveries.place import UnreachableError, secret

EVENT = "topics.updated"
SHORTEST_KEY = 24
FOR_GOOD = datetime(9999, 1, 1, tzinfo=UTC)


def send(place: Delivery, key: str, at: datetime, body: bytes, media_type: str) -> None:
    if media_type == "application/json":
        body = orjson.dumps({"type": EVENT, "timestamp": at, "data": orjson.Fragment(body.rstrip())})
    now = str(int(time.time()))
    signed = f"{key}.{now}.".encode() + body
    signatures = [base64.b64encode(hmac.digest(own, signed, "sha256")).decode() for own in _signing_keys(place)]
    headers = {
        "Content-Type": media_type,
        "webhook-id": key,
        "webhook-timestamp": now,
        "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
    }
    response = call("POST", place.to, content=body, headers=headers)
    if response.status_code == 410:
        raise UnreachableError("it answered 410 Gone, so nothing more is sent until an editor chooses to", FOR_GOOD)
    check(response)


def _signing_keys(place: Delivery) -> list[bytes]:
    """Several, parted by spaces, while a secret is being changed."""
    try:
        keys = [base64.b64decode(one.removeprefix("whsec_"), validate=True) for one in secret(place).split()]
        if min(map(len, keys)) >= SHORTEST_KEY:
            return keys
    except ValueError:
        pass
    raise UnreachableError(f"{place.secret_env} must hold whsec_ and then {SHORTEST_KEY} or more bytes in base64")
