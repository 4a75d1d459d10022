"""Trying each delivery that is due."""

import hashlib
import secrets
from datetime import UTC, datetime
from pathlib import Path

import orjson

from topics.config import Delivery
from topics.deliveries import webhook, wordpress
from topics.deliveries.content import Content, content
from topics.deliveries.owed import Owed, catch_up, owed
from topics.deliveries.place import UnreachableError, name, places
from topics.errors import NewstreeError, StoreError
from topics.files import write_atomically
from topics.formats import FORMATS
from topics.store import deliveries
from topics.store.days import Days
from topics.store.turns import turn

WAIT_SECONDS = 300


def send_due(days: Days) -> list[str]:
    """Try once to bring every place up to date, and give the problems. Senders take turns, the server and cron too."""
    if not days.config.deliveries:
        return []
    problems: list[str] = []
    try:
        with turn(days.database, "delivery", WAIT_SECONDS):
            catch_up(days)
            unreachable: set[str] = set()
            for one in owed(days):
                if one.is_due and one.record.place not in unreachable:
                    problems += _try(days, one, unreachable)
    except NewstreeError as error:
        problems.append(f"delivery failed: {error}")
    return problems


def resume(days: Days) -> None:
    """Let the next try go ahead at places that asked to be left in peace."""
    with days.database.write() as connection:
        for key in places(days.config):
            deliveries.pause(connection, key, None)


def _try(days: Days, one: Owed, unreachable: set[str]) -> list[str]:
    record, what = one.record, f"delivery of {one.record.span} to {name(one.place)}"
    if one.is_paused:
        unreachable.add(record.place)
        return [f"{what} waits, as the place has asked; Send now on the Deliveries page tries at once"]
    try:
        notes = _send(days, one)
    except StoreError:
        raise
    except (NewstreeError, OSError) as error:
        with days.database.write() as connection:
            deliveries.update(connection, record, error=str(error))
            if isinstance(error, UnreachableError):
                unreachable.add(record.place)
                deliveries.pause(connection, record.place, error.until)
        return [f"{what} failed, and is kept for the next run: {error}"]
    with days.database.write() as connection:
        # The state was read before the content. If it has changed since, the delivery is simply due again.
        deliveries.update(connection, record, settled=one.standing.state, error=None, notes=notes)
    return [
        f"{what}: post {post} is in an editor's hands and names a withdrawn, hidden or embargoed article"
        for post in notes
        if post not in record.notes
    ]


def _send(days: Days, one: Owed) -> list[int]:
    record, now = one.record, datetime.now(UTC)
    message = content(days, one.place, record)
    digest, uids = hashlib.sha256(orjson.dumps(message.export)).hexdigest(), message.uids
    if (digest == record.digest and record.sent_at) or not (uids or record.key):
        return record.notes
    # Stored first: a try may arrive even though its answer never does.
    with days.database.write() as connection:
        if digest != record.digest:
            fresh = {"key": f"msg_{secrets.token_hex(16)}", "changed_at": now, "sent_at": None, "tries": 0}
            record = deliveries.update(connection, record, digest=digest, **fresh)
            deliveries.note_given(connection, record, uids)
        record = deliveries.update(connection, record, settled=None, tries=record.tries + 1, tried_at=now)
    notes = _hand_over(days, one.place, record, message)
    with days.database.write() as connection:
        deliveries.update(connection, record, sent_at=datetime.now(UTC))
    return notes


def _hand_over(days: Days, place: Delivery, record: deliveries.Record, message: Content) -> list[int]:
    if place.kind == "wordpress":
        return wordpress.send(days.database, place, record.place, message)
    assert record.key and record.changed_at
    form = FORMATS[place.format]
    body = form.write(message.export, record.changed_at)
    if place.kind == "webhook":
        webhook.send(place, record.key, record.changed_at, body, form.media_type)
    else:
        folder = Path(place.to).expanduser()
        folder.mkdir(exist_ok=True)  # not its parents, which would hide a share that is not mounted
        write_atomically(folder / f"{record.span}{form.suffix}", body)
    return []
