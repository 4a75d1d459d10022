"""The interface in English and Chinese.

English wording is the key: `_("{n} article|{n} articles", n=3)` in a template, or `translate(...)` in Python.
Every file in translations/zh/ maps such keys to Chinese, so a page adds its strings by adding a file.
"""

from functools import cache
from pathlib import Path
from typing import Any

import orjson
from flask import g, request

from webui.context import stored_days

LANGUAGES = ("en", "zh")
TRANSLATIONS = Path(__file__).with_name("translations")


def reader_language() -> str:
    if "language" not in g:
        g.language = _chosen_language()
    return g.language


def _chosen_language() -> str:
    """The reader's own choice, else their browser's, else the newsroom's."""
    wishes = (
        request.args.get("lang"),
        request.cookies.get("lang"),
        *(tag.partition("-")[0].lower() for tag in request.accept_languages.values()),
        stored_days().config.language,
    )
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


@cache
def strings(language: str) -> dict[str, str]:
    files = sorted((TRANSLATIONS / language).glob("*.json"))
    return {key: text for file in files for key, text in orjson.loads(file.read_bytes()).items()}


def translate(key: str, /, **values: Any) -> str:
    """A bar parts the form for n = 1 from that for other numbers. Wording with no translation stays as it is."""
    text = strings(reader_language()).get(key, key)
    if not values:
        return text
    forms = text.split("|")
    shown = {name: f"{value:,}" if isinstance(value, int) else value for name, value in values.items()}
    return forms[0 if values.get("n") == 1 else -1].format_map(shown)
