"""Dates as sources spell them, read into UTC."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from ingest.limits import UnreadableError
from topics.config import Config, Source

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:size]: number for number, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_ZONE_HOURS = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2},
    **{"EET": 2, "EEST": 3, "MSK": 3, "SAST": 2, "WAT": 1, "EAT": 3, "PKT": 5, "IST": 5.5, "WIB": 7, "HKT": 8},
    **{"SGT": 8, "MYT": 8, "PHT": 8, "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10},
    **{"AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5},
    **{"MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10},
}
_ZONE_PLACES = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
_SHARED_ZONE_NAMES = ("CST", "IST", "BST")

_CLOCK = re.compile(
    r"""(?P<before>上午|下午|中午|凌晨|早上|傍晚|晚上|晚间|晚間|午前|午後|오전|오후)?\s*T?
    (?<![\d:+])(?P<hour>\d{1,2})
    (?: (?:[:时時点點h]|\.(?=\d\d\s*(?:[ap]\.?m|Uhr)))(?P<minute>\d{1,2})分?
        (?::?(?P<second>\d\d)秒?(?P<fraction>[.,]\d+)?)?
      | [时時点點] | (?=\s*[ap]\.?m\b) | (?P<military>(?<=\s\d\d)\d\d(?=\s(?:GMT|UT))) )
    (?:\s*(?P<after>[ap])\.?m\b\.?)?
    (?:\s*\(?(?P<zone>(?-i:[A-Z]{1,4}))(?![a-z])\)?)?
    (?:\s*(?P<sign>[+-])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?(?![\d/.-]))?
    (?:\s*\([^()]*\)|\s(?-i:[A-Z]{3,4})$)?""",
    re.VERBOSE | re.IGNORECASE,
)
_DOTTED_CLOCK = re.compile(r"(.*\d{4}.*[ T])(\d\d?\.\d\d(?:\.\d\d)?)")
_AFTERNOON = ("p", "下午", "傍晚", "晚上", "晚间", "晚間", "午後", "오후")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})\s*[-/.年년]\s*(\d{1,2})\s*[-/.月월]\s*(\d{1,2})(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_DAY_MONTH = re.compile(r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?[ .-]*(?P<month>[a-z]+)[ .,-]*(?P<year>\d{4}|\d\d)\b")
_MONTH_DAY = re.compile(r"(?P<month>[a-z]+)[ .-]*(?P<day>\d\d?)(?:st|nd|rd|th)?[ ,-]+(?P<year>\d{4})\b")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE]\+?\d\d?)?")
_HAN = re.compile("[\u4e00-\u9fff]")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST_DATE = 100


class UnsettledDateError(UnreadableError):
    """03/04/2025, before the rest of the file has been seen or when nothing in it helps."""


class Dates:
    """Reads the dates of one file, and learns from such as 13/04/2025 whether its day or its month comes first."""

    def __init__(self, source: Source, config: Config) -> None:
        self._source = source
        self._config = config
        self._zone = source.timezone or config.timezone
        self._orders_seen: set[str] = set()
        self._all_seen = False
        self._last_year = datetime.now(UTC).year + 5

    def settle(self) -> None:
        """Say that every date of the file has been seen once."""
        self._all_seen = True

    def published(self, spellings: Iterable[str], headline: str = "") -> datetime | None:
        """The first that is a believable date. Day zero of Unix or of a spreadsheet is how programs say `none`."""
        for spelling in spellings:
            moment = self.read(spelling, headline)
            if moment and 1800 <= moment.year <= self._last_year and not _is_day_zero(moment):
                return moment
        return None

    def read(self, spelling: str, headline: str = "") -> datetime | None:
        """None for anything less than a whole date. The headline tells Chinese CST from American."""
        try:
            moment = self._moment(spelling.strip(), headline)
            return moment and (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)
        except (ValueError, OverflowError):
            return None

    def _moment(self, text: str, headline: str) -> datetime | None:
        if len(text) > _LONGEST_DATE:
            return None
        if _NUMBER.fullmatch(text):
            return _from_number(text)
        if ":" not in text and (dotted := _DOTTED_CLOCK.fullmatch(text)):
            text = dotted[1] + dotted[2].replace(".", ":")
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
        clock = _CLOCK.search(text)
        day = self._day(f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text, text)
        if not day or not clock:
            return datetime.combine(day, time()) if day else None
        moment = datetime.combine(day, time()) + _since_midnight(clock)
        return moment.replace(tzinfo=self._zone_of(clock, moment, headline))

    def _day(self, text: str, whole: str) -> date | None:
        if found := _YEAR_FIRST.search(text):
            return date(*map(int, found.groups()))
        if not (found := _YEAR_LAST.search(text)):
            return _named_day(text.lower().strip())
        first, second, last = int(found[1]), int(found[3]), int(found[4])
        if len(found[4]) == 2 and (self._source.date_order or self._config.date_order) == "YMD":
            return date(_full_year(first), second, last)
        days = {}
        for order, (month, day) in {"DMY": (second, first), "MDY": (first, second)}.items():
            with suppress(ValueError):
                days[order] = date(_full_year(last), month, day)
        if len(days) == 1:
            self._orders_seen.update(days)
        if len(set(days.values())) < 2:
            return next(iter(days.values()), None)
        if settled := days.get(self._order(dotted=found[2] == ".") or ""):
            return settled
        raise UnsettledDateError(
            f"the date {whole!r} is ambiguous: {days['DMY']:%d %B} or {days['MDY']:%d %B}? "
            "Set date_order to DMY or MDY in config.yaml, or write dates as YYYY-MM-DD"
        )

    def _order(self, dotted: bool) -> str | None:
        if self._source.date_order or not self._all_seen:
            return self._source.date_order
        if len(self._orders_seen) == 1:
            return next(iter(self._orders_seen))
        # Where dates are written with dots, the day comes first.
        return "DMY" if dotted and not self._orders_seen else self._config.date_order

    def _zone_of(self, clock: re.Match[str], moment: datetime, headline: str) -> tzinfo:
        if clock["sign"]:
            offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
            return timezone(offset if clock["sign"] == "+" else -offset)
        name = clock["zone"]
        if name in _ZONE_PLACES:
            from zoneinfo import ZoneInfo

            return ZoneInfo(_ZONE_PLACES[name])
        if name not in _ZONE_HOURS or name == self._zone.tzname(moment):
            return self._zone
        if name in _SHARED_ZONE_NAMES and (self._source.timezone or _HAN.search(headline)):
            return self._zone
        return timezone(timedelta(hours=_ZONE_HOURS[name]))


def _is_day_zero(moment: datetime) -> bool:
    return moment.year in (1899, 1900) or abs(moment - _EPOCH) < timedelta(days=1)


def _full_year(year: int) -> int:
    return year if year > 99 else year + (1900 if year >= 70 else 2000)


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, minute, second = int(clock["hour"]), int(clock["minute"] or clock["military"] or 0), int(clock["second"] or 0)
    if hour > 24 or minute > 59 or second > 60:
        raise ValueError("no such time")
    half = (clock["after"] or clock["before"] or "").lower()
    if half == "中午":
        hour += 12 * (hour < 3)
    elif half.startswith("晚") and hour == 12:
        hour = 24
    elif half and hour <= 12:
        hour = hour % 12 + 12 * (half in _AFTERNOON)
    fraction = float((clock["fraction"] or "0").replace(",", "."))
    return timedelta(hours=hour, minutes=minute, seconds=second + fraction)


def _from_number(text: str) -> datetime | None:
    """20250304 or 20250304150500, a spreadsheet's day number, or Unix time in seconds down to nanoseconds."""
    if text.isdigit() and len(text) in (8, 12, 14) and text.startswith(("19", "20")):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    number = float(text)
    if 20_000 < number < 80_000:
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    for unit in (1, 1e3, 1e6, 1e9):
        if 3e8 < number / unit < 1e10:
            return _EPOCH + timedelta(seconds=number / unit)
    return None


@lru_cache(maxsize=4096)
def _named_day(text: str) -> date | None:
    for found in (_MONTH_DAY.search(text), _DAY_MONTH.search(text)):
        if found and found["month"] in _MONTH_NUMBERS:
            return date(_full_year(int(found["year"])), _MONTH_NUMBERS[found["month"]], int(found["day"]))
    # dateparser takes seconds to try every language, so it only sees what has a day, a word and a year.
    if not re.search(r"(?<!\d)\d\d?\W*[^\W\d]{2}\D*(?<!\d)(?:19|20)\d\d(?!\d)|^\D{3,}\d\d?,? \d{4}$", text):
        return None
    import dateparser

    # A short weekday can pass for a month: `mar` is Tuesday in Spanish.
    text = re.sub(r"^[^\d,]+,", "", text)
    moment = dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    return moment and moment.date()
