"""Headlines that a source repeats with only dates and numbers changed."""

import re
import zlib

_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|nov(?:ember)?|dec(?:ember)?"
)
_DATE = re.compile(
    rf"\b(?:{_MONTHS})\b\.? \d+(?:st|nd|rd|th)?|\d+(?:st|nd|rd|th)? (?:{_MONTHS})\b|\d+[./-]\d+[./-]\d+"
    r"|\b\d\d? \w+ 20\d\d\b|\d+ ?月 ?\d+ ?日|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:星期|周)[一二三四五六日]"
)
_NOT_LETTERS = re.compile(r"[\W\d_]+")


def pattern(source: str, headline: str) -> tuple[int, bool]:
    """A number that such headlines share, or 0 for one with no words, and whether this one has a date in it."""
    undated, dates = _DATE.subn("", headline.lower())
    letters = _NOT_LETTERS.sub("", undated)
    return (zlib.crc32(f"{source}\n{letters}".encode()) << 16 | len(letters) if letters else 0), bool(dates)
