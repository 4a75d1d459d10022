"""One HTTP request to a place, with a deadline, and what its failure means."""

from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import anyio
import httpx
from anyio.from_thread import start_blocking_portal

from topics.deliveries.place import RefusedError, UnreachableError

DEADLINE_SECONDS = 30
LONGEST_PAUSE = timedelta(hours=1)
# These speak of the place or of the credentials, not of the message.
_CLOSED = (401, 429, 502, 503, 504)


def call(method: str, url: str | httpx.URL, **options: Any) -> httpx.Response:
    """Redirects are not followed: they would carry the content to an address that nobody configured."""

    async def request() -> httpx.Response:
        # httpx times each read alone, so an answer that trickles in would never end.
        with anyio.fail_after(DEADLINE_SECONDS):
            async with httpx.AsyncClient(timeout=None, headers={"User-Agent": "Newstree"}) as client:
                return await client.request(method, url, **options)

    try:
        with start_blocking_portal() as portal:
            return portal.call(request)
    except TimeoutError:
        raise UnreachableError(f"no answer within {DEADLINE_SECONDS} s") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UnreachableError(f"no answer: {str(error) or type(error).__name__}") from error


def check(response: httpx.Response, detail: str = "") -> None:
    if response.is_success:
        return
    cause = f"it answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip() + detail
    if response.is_redirect:
        raise UnreachableError(f"{cause}; give the new address in config.yaml")
    if response.status_code in _CLOSED:
        raise UnreachableError(cause, _retry_after(response.headers.get("Retry-After", "")))
    raise RefusedError(cause)


def _retry_after(value: str) -> datetime | None:
    now = datetime.now(UTC)
    try:
        wait = timedelta(seconds=int(value)) if value.isdecimal() else parsedate_to_datetime(value) - now
    except (ValueError, TypeError, OverflowError):
        return None
    return now + min(wait, LONGEST_PAUSE)
