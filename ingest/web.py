"""Sources on the web: a feed with its further pages, the feeds of a list, and the full text behind teasers."""

import asyncio
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

import httpx
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ingest.addresses import Secrets, shown
from ingest.arrival import Stamps, cause_of, digest, failed, read_bytes, settings_stamp, unchanged
from ingest.content import Content
from ingest.fetching import Download, Fetcher, PassingError, Trust, web_address
from ingest.intake import Intake
from ingest.limits import MAX_ARTICLE_CHARACTERS, MAX_PAGES, UnreadableError
from ingest.reading import Reading, Reject
from ingest.text import plain_body, printable
from topics.article import Article
from topics.config import Config, Source

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_LONGEST_TEASER = 1500
# Paging goes this far behind the newest article of the last run, for corrections and backdated posts.
_OVERLAP = timedelta(days=1)


@contextmanager
def open_web(config: Config, stamps: Stamps) -> Iterator["Web"]:
    with start_blocking_portal() as portal:
        # Name look-ups share these threads with parsing, and their wait counts against the deadline.
        portal.call(lambda: asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(64)))
        fetcher = Fetcher(config.fetching)
        yield Web(portal, fetcher, config, stamps)
        portal.call(fetcher.close)


class Web:
    """Fetches on a thread of its own, so that files are read and stored while feeds are under way."""

    def __init__(self, portal: BlockingPortal, fetcher: Fetcher, config: Config, stamps: Stamps) -> None:
        self._portal = portal
        self._fetcher = fetcher
        self._config = config
        self._stamps = stamps

    def start(self, url: str, location: str, source: Source, listed: bool = False) -> Future[list[Reading]]:
        """Begin on an address that the user named, in config.yaml or `listed` in an OPML file of their own."""
        return self._portal.start_task_soon(self._readings, url, location, source, url, listed)

    def complete(self, reading: Reading, source: Source) -> None:
        """Fetch the full texts for a local file, none of whose links is vouched for."""
        self._portal.call(self._full_texts, reading, Trust(source, None))

    async def _readings(self, url: str, location: str, source: Source, home: str, listed: bool) -> list[Reading]:
        try:
            reading, feeds = await self._feed(web_address(url), location, source, Trust(source, home))
            if feeds and listed:
                raise UnreadableError("it is a list of feeds within a list of feeds")
        except Exception as error:
            return [failed(location, source, error)]
        if not feeds:
            return [reading]
        hidden, member = Secrets(source).hidden, source.model_copy(update={"name": None})
        members = (self._readings(feed, printable(shown(hidden(feed))), member, home, listed=True) for feed in feeds)
        return [reading for readings in await asyncio.gather(*members) for reading in readings]

    async def _feed(self, url: httpx.URL, location: str, source: Source, trust: Trust) -> tuple[Reading, list[str]]:
        settings = settings_stamp(source, self._config)
        last = self._last(location, settings)
        conditions = {header: last[name] for name, header in _CONDITIONS.items() if name in last}
        download = await self._fetcher.get(url, trust, conditions)
        if download.status == 304 and conditions:
            return unchanged(location, source, last), []
        stamps = {name: value for name in _CONDITIONS if (value := download.headers.get(name)) and value.isascii()}
        stamps |= {"digest": digest(download.data), "settings": settings}
        if stamps["digest"] == last.get("digest"):
            return unchanged(location, source, {**last, **stamps}), []
        intake = await self._page(download, location, source)
        reading = intake.reading
        if reading.format == "HTML page" and last.get("format", reading.format) != reading.format:
            raise UnreadableError(f"it is an HTML page, where the last run found {last['format']}")
        reading.stamps = stamps | {"format": reading.format}
        await self._further_pages(intake, download, trust, last)
        if source.full_text and reading.format != "HTML page":
            await self._full_texts(reading, trust)
        return reading, intake.feeds

    def _last(self, location: str, settings: str) -> Mapping[str, str]:
        last = self._stamps.get(location, {})
        return last if last.get("settings") == settings else {}

    async def _page(self, download: Download, location: str, source: Source) -> Intake:
        # Relative links become articles' addresses, so they start from one that holds no secret.
        base = str(download.url)
        if Secrets(source).hidden(base) != base:
            base = str(download.url.join("/"))
        intake = Intake(location, source, self._config, base)
        await asyncio.to_thread(read_bytes, download.data, download.url.path, intake)
        return intake

    async def _further_pages(self, page: Intake, download: Download, trust: Trust, last: Mapping[str, str]) -> None:
        reading, seen = page.reading, {digest(download.data)}
        enough = datetime.fromisoformat(last["newest"]) - _OVERLAP if "newest" in last else None
        while link := _next_page(page, download):
            times = _times(page.reading)
            if enough and times and times[-1] < enough:
                break
            where = f"page {len(seen) + 1}"
            if len(seen) == MAX_PAGES:
                reading.rejects.append(Reject(where, f"not read, since the limit is {MAX_PAGES} pages a run"))
                break
            try:
                download = await self._fetcher.get(web_address(link, download.url), trust)
                if digest(download.data) in seen:
                    break
                seen.add(digest(download.data))
                page = await self._page(download, reading.location, page.source)
            except UnreadableError as error:
                reading.rejects.append(Reject(where, str(error)))
                return _try_again(reading, last)
            reading.articles += page.reading.articles
            reading.skipped += page.reading.skipped
            reading.rejects += [replace(reject, where=f"{where}, {reject.where}") for reject in page.reading.rejects]
        times = _times(reading)
        if times and times[0] > times[-1]:
            reading.stamps["newest"] = min(times[0], datetime.now(times[0].tzinfo)).isoformat()
        elif len(seen) > 1:
            # With the oldest first, an unchanged first page says nothing of the last.
            _try_again(reading, {})
        return None

    async def _full_texts(self, reading: Reading, trust: Trust) -> None:
        """Articles completed by an earlier run are left out: their teasers would pass for corrections."""
        earlier = set(self._last(reading.location, reading.stamps["settings"]).get("completed", "").split())
        completed = set()

        async def complete(article: Article) -> Article | None:
            if not article.url or article.withdrawn or len(article.body) > _LONGEST_TEASER:
                return article
            completed.add(mark := digest(repr(article).encode())[:12])
            if mark in earlier:
                reading.completed += 1
                return None
            try:
                download = await self._fetcher.get(web_address(article.url), trust)
                body = await asyncio.to_thread(_full_text, download.data)
            except Exception as error:
                cause = f"the teaser is kept, since its full text failed: {cause_of(error)}"
                reading.rejects.append(Reject(shown(article.url), cause))
                if isinstance(error, PassingError):
                    completed.discard(mark)
                    _try_again(reading, reading.stamps)
                return article
            return replace(article, body=body) if len(body) > len(article.body) else article

        reading.articles = [article for article in await asyncio.gather(*map(complete, reading.articles)) if article]
        reading.stamps["completed"] = " ".join(sorted(completed))


def _full_text(data: bytes) -> str:
    from ingest.readers.pages import body_of

    return plain_body(body_of(Content(data).text()))[:MAX_ARTICLE_CHARACTERS]


def _times(reading: Reading) -> list[datetime]:
    return [article.published_at for article in reading.articles if article.published_at]


def _try_again(reading: Reading, last: Mapping[str, str]) -> None:
    """Leave stamps by which the next run reads the source again, as far back as `last` would have."""
    kept = {name: value for name, value in reading.stamps.items() if name in ("settings", "format")}
    reading.stamps = kept | ({"newest": last["newest"]} if "newest" in last else {})


def _next_page(page: Intake, download: Download) -> str | None:
    if page.reading.format == "HTML page" or not (
        page.reading.articles or page.reading.skipped or page.reading.rejects
    ):
        return None
    if link := page.next_page or download.next_page:
        return link
    # Caches in front of WordPress may drop its Link header.
    number, total = download.url.params.get("page", "1"), download.headers.get("x-wp-totalpages", "")
    if number.isdecimal() and total.isdecimal() and int(number) < int(total):
        return str(download.url.copy_set_param("page", int(number) + 1))
    return None
