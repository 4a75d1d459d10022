"""Downloads that end on time, stay within a size, and go only where they may."""

import asyncio
import base64
import logging
import socket
import time
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx

from ingest.addresses import Secrets, expanded, is_public
from ingest.content import unpacked
from ingest.limits import MAX_DOWNLOAD_BYTES, MAX_REDIRECTS, UnreadableError, too_large
from topics.config import Fetching, Source

_AT_ONCE = 32
_FIRST_PAUSE_SECONDS = 0.5
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_SILENCES_BEFORE_GIVING_UP = 10


class PassingError(UnreadableError):
    """A failure that may be over by the next try, or the next run."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


@dataclass(frozen=True, slots=True)
class Download:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    data: bytes
    next_page: str | None


class Trust:
    """What the user vouched for. Only `home`, the server that they named, may be private or see their secrets."""

    def __init__(self, source: Source, home: str | None) -> None:
        self.secrets = Secrets(source)
        self.home = web_address(home) if home else None
        self.headers = {name: expanded(value) for name, value in source.headers.items()} if home else {}
        for name, value in self.headers.items():
            if not (name + value).isascii() or not (name + value).isprintable():
                raise UnreadableError(f"the header {name} may hold only plain ASCII characters")
        if self.home and self.home.userinfo:
            login = base64.b64encode(f"{self.home.username}:{self.home.password}".encode()).decode()
            self.headers.setdefault("Authorization", f"Basic {login}")

    def is_home(self, url: httpx.URL) -> bool:
        if not self.home or (url.host, url.port) != (self.home.host, self.home.port):
            return False
        return url.scheme == self.home.scheme or url.scheme == "https"


def web_address(link: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(link) if base else httpx.URL(link)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 65536:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise UnreadableError("it leads to something other than a valid http:// or https:// address")


class Fetcher:
    """Shared by all the sources of a run, so that the limit per host holds across them."""

    def __init__(self, settings: Fetching) -> None:
        # Both would log addresses, and with them any key in a query.
        for library in ("httpx", "httpcore"):
            logging.getLogger(library).setLevel(logging.WARNING)
        self._settings = settings
        # No connection is kept: one pinned to an address must not serve another name without its certificate.
        self._client = httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_keepalive_connections=0))
        self._headers = {"User-Agent": f"Newstree/{version('newstree')}", "Accept": "*/*", "Accept-Encoding": "gzip"}
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._host_slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(settings.per_host))
        self._silences: Counter[bytes] = Counter()

    async def close(self) -> None:
        await self._client.aclose()

    async def get(self, url: httpx.URL, trust: Trust, conditions: Mapping[str, str] = {}) -> Download:
        """The deadline covers redirects, retries and their pauses, but not the wait for a turn at a busy host."""
        left, retries, redirects = self._settings.deadline_seconds, 0, 0
        while True:
            async with self._host_slots[url.host], self._slots:
                if self._silences[url.netloc] >= _SILENCES_BEFORE_GIVING_UP:
                    raise PassingError(f"not tried, since {url.host} has missed deadline after deadline in this run")
                started = time.monotonic()
                try:
                    async with asyncio.timeout(left):
                        download = await self._request(url, trust, conditions)
                except TimeoutError:
                    self._silences[url.netloc] += 1
                    deadline = self._settings.deadline_seconds
                    raise PassingError(f"no complete answer within the deadline of {deadline:g} s") from None
                except PassingError as error:
                    pause = max(error.retry_after, _FIRST_PAUSE_SECONDS * 2**retries)
                    if retries == self._settings.retries or pause >= left - (time.monotonic() - started):
                        raise
                    retries += 1
                    await asyncio.sleep(pause)
                    continue
                finally:
                    left -= time.monotonic() - started
            self._silences[url.netloc] = 0
            if download.status in (200, 203, 304):
                return download
            if (redirects := redirects + 1) > MAX_REDIRECTS:
                raise UnreadableError(f"it redirects more than {MAX_REDIRECTS} times")
            url = web_address(download.headers["location"], url)

    async def _request(self, url: httpx.URL, trust: Trust, conditions: Mapping[str, str]) -> Download:
        headers = httpx.Headers({**self._headers, **conditions, "Host": url.netloc.decode()})
        url = url.copy_with(userinfo=b"")
        if trust.is_home(url):
            headers.update(trust.headers)
            targets = [url]
        elif trust.secrets.hidden(path := url.raw_path.decode()) != path:
            raise UnreadableError(f"it leads to another server, {url.host}, with a secret in the address")
        else:
            targets = await _pinned(url)
        for target in targets:
            request = httpx.Request("GET", target, headers=headers, extensions={"sni_hostname": url.raw_host.decode()})
            try:
                response = await self._client.send(request, stream=True)
                try:
                    return await _download(url, response)
                finally:
                    await response.aclose()
            except httpx.ConnectError as error:
                failure = f"no connection to {url.host}: {error}"
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise PassingError(f"the exchange with {url.host} failed: {error or type(error).__name__}") from None
        raise PassingError(failure)


async def _pinned(url: httpx.URL) -> list[httpx.URL]:
    """The URL with each address of its host in place of the name, so that a second look-up cannot give another."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise PassingError(f"no connection to {url.host}: {error}") from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not all(map(is_public, addresses)):
        raise UnreadableError(f"it leads to {url.host}, a private address, which only config.yaml may name")
    # Through a proxy's tunnel httpcore checks the certificate against the URL's host, so the name has to stay.
    proxies = urllib.request.getproxies()
    if url.scheme == "https" and proxies.keys() & {"https", "all"}:
        return [url]
    return [url.copy_with(host=address) for address in addresses]


async def _download(url: httpx.URL, response: httpx.Response) -> Download:
    status, headers = response.status_code, response.headers
    answer = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in _PASSING_STATUSES:
        wait = _retry_after(headers.get("retry-after", ""))
        raise PassingError(answer + (f" and asked for a wait of {wait:.0f} s" if wait else ""), wait)
    if status == 304 or response.has_redirect_location:
        return Download(url, status, headers, b"", None)
    if status not in (200, 203):
        raise UnreadableError(answer)
    if int(headers.get("content-length", "0")) > MAX_DOWNLOAD_BYTES:
        raise too_large("the download", MAX_DOWNLOAD_BYTES)
    gathered = bytearray()
    # Raw, since httpx would unpack a bomb without a limit.
    async for chunk in response.aiter_raw():
        gathered += chunk
        if len(gathered) > MAX_DOWNLOAD_BYTES:
            raise too_large("the download", MAX_DOWNLOAD_BYTES)
    data = unpacked(bytes(gathered), MAX_DOWNLOAD_BYTES) if "gzip" in headers.get("content-encoding", "") else gathered
    return Download(url, status, headers, bytes(data), response.links.get("next", {}).get("url"))


def _retry_after(value: str) -> float:
    """Seconds, or a date."""
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
