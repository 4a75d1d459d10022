"""Where every reader hands in its items, to be cleaned and dated in one way."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from ingest.dates import Dates, UnsettledDateError
from ingest.limits import MAX_ARTICLE_CHARACTERS, MAX_LABEL_CHARACTERS, UnreadableError
from ingest.reading import Reading, Reject
from ingest.text import plain_body, plain_line, printable
from topics.article import Article
from topics.config import Config, Source

UNTIL_FURTHER_NOTICE = datetime(9999, 1, 1, tzinfo=UTC)

Raw = str | Callable[[], str]

_NOTHING = frozenset(["", "n/a", "#n/a", "na", "nan", "null", "none", "-", "false", "no", "否", "无"])
_YES = frozenset(["true", "yes", "y", "1", "是"])
_WITHDRAWN = frozenset(["canceled", "cancelled", "killed", "withdrawn"])
_HOST = re.compile(r"https?://(?:[^/?#@]*@)?(?:www\.)?(\[[^\]]*\]|[^/?#:]+)", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}/|www\.")
_CLOCK_ALONE = re.compile(r"\D{0,3}\d\d?:\d\d[^/年]{0,16}")
_LANGUAGE_NAMES = {"english": "en", "chinese": "zh", "中文": "zh", "英文": "en", "eng": "en", "zho": "zh", "chi": "zh"}


class _BlankError(UnreadableError):
    """An item with no text."""


class Intake:
    """Gathers the Reading of one file or download.

    A reader sets `outlet`, `language` and `base` (for relative links) if the file declares them for all its items,
    and lists in `feeds` and `next_page` what else is to be fetched. With `skips_blanks` an item without text is taken
    for a picture or a spacer, not a fault: nobody at the newsroom can mend another's feed.
    """

    def __init__(self, location: str, source: Source, config: Config, base: str = "") -> None:
        self.reading = Reading(location, quiet_after_hours=source.quiet_after_hours)
        self.source = source
        self.base = base
        self.outlet = ""
        self.language = ""
        self.skips_blanks = False
        self.feeds: list[str] = []
        self.next_page: str | None = None
        self._dates = Dates(source, config)
        self._waiting: list[tuple[int, str, Mapping[str, Any], Raw]] = []

    def add(self, where: str, item: Mapping[str, Any], raw: Raw = "") -> None:
        """`item` has text under the names of Article's fields, but a list of spellings under `published_at`.

        It may also have a wire's `status`, and the `time` of day where that stands apart from the date.
        """
        try:
            self.reading.articles.append(self._article(item))
        except UnsettledDateError:
            self._waiting.append((len(self.reading.articles), where, item, raw))
        except UnreadableError as error:
            if self.skips_blanks and isinstance(error, _BlankError):
                self.skip()
            else:
                self.reject(where, str(error), raw)

    def reject(self, where: str, cause: str, raw: Raw = "") -> None:
        kept = (raw if isinstance(raw, str) else raw()).strip()[:MAX_ARTICLE_CHARACTERS]
        self.reading.rejects.append(Reject(printable(where), printable(cause), printable(kept)))

    def skip(self) -> None:
        self.reading.skipped += 1

    def finish(self) -> Reading:
        """Date the items that had to wait for the whole file to show its order of day and month."""
        self._dates.settle()
        dated, self.reading.articles, taken = self.reading.articles, [], 0
        for position, where, item, raw in self._waiting:
            self.reading.articles += dated[taken:position]
            taken = position
            try:
                self.reading.articles.append(self._article(item))
            except UnreadableError as error:
                self.reject(where, str(error), raw)
        self.reading.articles += dated[taken:]
        return self.reading

    def _article(self, item: Mapping[str, Any]) -> Article:
        get = item.get
        title, body = get("title", ""), get("body", "")
        if len(title) + len(body) > MAX_ARTICLE_CHARACTERS:
            raise UnreadableError(f"its text is longer than the limit of {MAX_ARTICLE_CHARACTERS:,} characters")
        title, body = plain_line(title), plain_body(body)
        identifier, url = _present(get("id"), "id"), self._link(_present(get("url"), "link"))
        if identifier and identifier.endswith(".0") and identifier[:-2].isdecimal():
            identifier = identifier[:-2]  # as pandas writes a column of numbers that has gaps
        status = get("status", "").strip().lower()
        withdrawn = status in _WITHDRAWN or get("withdrawn", "").strip().lower() in _YES
        if not (title or body or ((withdrawn or status == "withheld") and (identifier or url))):
            raise _BlankError("it has neither a title nor a body")
        spellings = get("published_at", ())
        if spellings and (clock := get("time")) and _CLOCK_ALONE.fullmatch(clock) and ":" not in spellings[0]:
            spellings = [f"{spellings[0]} {clock}", *spellings]
        published_at = self._dates.published(spellings, title or body)
        return Article(
            title=title,
            body=body,
            id=identifier,
            source=_outlet(get("source"))
            or _label(self.source.name)
            or _outlet(self.outlet)
            or _host(url or self.base),
            url=url,
            published_at=published_at,
            language=_language(get("language") or self.language),
            section=_label(get("section")) or None,
            version=_version(get("version")),
            embargo_until=self._embargo(get("embargo_until", "").strip(), status, title),
            withdrawn=withdrawn or not (title or body),
        )

    def _link(self, link: str | None) -> str | None:
        """Only web addresses, since pages and exports offer them to be clicked."""
        if not link or _HOST.match(link):
            return link
        if _BARE_HOST.match(link):
            return f"https://{link}"
        try:
            link = urljoin(self.base or "https:", link)
        except ValueError:
            return None
        return link if _HOST.match(link) else None

    def _embargo(self, spelling: str, status: str, headline: str) -> datetime | None:
        if status == "withheld" or spelling.lower() in _YES:
            return UNTIL_FURTHER_NOTICE
        if spelling.lower() in _NOTHING or spelling == "0":
            return UNTIL_FURTHER_NOTICE if status == "embargoed" else None
        if spelling.startswith("9999"):
            return UNTIL_FURTHER_NOTICE
        if until := self._dates.read(spelling, headline):
            return until
        raise UnreadableError(f"its embargo {spelling[:100]!r} is not a date, and to ignore it might break it")


def _present(value: str | None, what: str) -> str | None:
    if not value:
        return None
    if len(value) > MAX_LABEL_CHARACTERS:
        raise UnreadableError(f"its {what} is longer than the limit of {MAX_LABEL_CHARACTERS:,} characters")
    value = printable(value).strip()
    return None if value.lower() in _NOTHING else value


@lru_cache(maxsize=4096)
def _label(text: str | None) -> str:
    label = plain_line((text or "")[:MAX_LABEL_CHARACTERS].strip().partition("\n")[0])[:200]
    return "" if label.lower() in _NOTHING else label


@lru_cache(maxsize=4096)
def _outlet(name: str | None) -> str:
    return _host(_label(name)) or _label(name)


def _host(url: str) -> str:
    return found[1].lower() if (found := _HOST.match(url)) else ""


@lru_cache(maxsize=256)
def _language(tag: str) -> str | None:
    code = re.split(r"[-_,\s]", tag.strip().lower())[0]
    code = _LANGUAGE_NAMES.get(code, code)
    return code if re.fullmatch("[a-z]{2,3}", code) and code not in ("und", "mul", "zxx", "nan") else None


def _version(text: str | None) -> int | None:
    found = text and re.fullmatch(r"\s*v?(\d{1,9})(?:\.0)?\s*", text)
    return int(found[1]) if found else None
