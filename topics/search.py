"""Search a day's headlines, sources and key terms, in any language."""

import re
import unicodedata
from weakref import WeakKeyDictionary

import numpy as np

from topics.build import Build
from topics.day import Day
from topics.errors import NewstreeError

MAX_QUERY = 200
SHORT_WORD = 3
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: a word may start anywhere in these scripts.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]+")
_BETWEEN_WORDS = re.compile(r"[^\w\n\u0900-\u109f\u1780-\u17ff]+")  # \w leaves out the vowel signs of these scripts
_PIECES = re.compile(r'["“”]([^"“”]*)["“”]|(\S+)')


def matching(day: Day, query: str) -> np.ndarray:
    """A mask of the shown rows that have every word and "quoted phrase" of the query. A blank query matches all.

    Case, accents and width do not count. A word of over three letters also matches the longer words that it begins.
    """
    if len(query) > MAX_QUERY:
        raise NewstreeError(f"a search is at most {MAX_QUERY} characters long")
    needles = {_needle(phrase or word) for phrase, word in _PIECES.findall(query)} - {""}
    if not needles:
        return day.shown & (not query.strip())
    if (index := _indexes.get(day.build)) is None:
        index = _indexes[day.build] = _Lines(day.build.title), _Lines(day.build.source), _Lines(day.build.vocabulary)
    titles, sources, vocabulary = index
    mask = day.shown.copy()
    for needle in needles:
        has_term = np.append(vocabulary.having(needle), False)[day.build.terms].any(axis=1)
        mask &= titles.having(needle) | sources.having(needle) | has_term
    return mask


class _Lines:
    """Many texts as one string, so that a search is one scan."""

    def __init__(self, texts: list[str]) -> None:
        self.count = len(texts)
        self.text = _fold("".join(" " + text.replace("\n", " ") + " \n" for text in texts))
        self.ends = np.array([end.start() for end in re.finditer("\n", self.text)])

    def having(self, needle: str) -> np.ndarray:
        mask = np.zeros(self.count, bool)
        mask[np.searchsorted(self.ends, [hit.start() for hit in re.finditer(re.escape(needle), self.text)])] = True
        return mask


_indexes: WeakKeyDictionary[Build, tuple[_Lines, _Lines, _Lines]] = WeakKeyDictionary()


def _fold(text: str) -> str:
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return _BETWEEN_WORDS.sub(" ", _UNSPACED.sub(r" \g<0> ", plain.replace("ł", "l").replace("ø", "o")))


def _needle(piece: str) -> str:
    words = " ".join(_fold(piece).split())
    if not words:
        return ""
    is_whole = len(words.split()[-1]) <= SHORT_WORD and not _UNSPACED.match(words[-1])
    return ("" if _UNSPACED.match(words) else " ") + words + (" " if is_whole else "")
