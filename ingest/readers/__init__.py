"""One reader for each format. A file's content says which it is; its name only decides what content cannot."""

import re

from ingest.content import Content
from ingest.fields import Fields
from ingest.intake import Intake
from ingest.limits import UnreadableError
from ingest.readers import plain, records, rows
from ingest.tables import is_workbook, separator_of

_PROSE = (".txt", ".text", ".md")
_TABLES = (".csv", ".tsv", ".tab", ".psv")
_JSON_LINES = (".jsonl", ".ndjson")
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[{\]"]')
_MARKUP = re.compile(r"<[?!a-zA-Z]")


def read_content(content: Content, intake: Intake) -> None:
    """Hand the items in `content` to `intake`. Raises UnreadableError if it cannot be read at all."""
    if is_workbook(content):
        return rows.read(content, intake)
    start = content.start()
    if not start:
        raise UnreadableError("it is empty")
    if _MARKUP.match(start) or (content.suffix not in _JSON_LINES and re.search(r"^<\?xml ", start[:2000], re.M)):
        from ingest.readers import markup

        return markup.read(content, intake)
    if _JSON.match(start) or content.suffix in (*_JSON_LINES, ".json") or re.search(r'^\{".*\}\s*$', start, re.M):
        return records.read(content, intake, by_line=content.suffix in _JSON_LINES)
    if content.fault:
        raise UnreadableError(content.fault)
    if content.suffix in _TABLES:
        return rows.read(content, intake)
    _, known = separator_of(start.splitlines()[:50], Fields(intake.source.fields).recognise)
    if known > (content.suffix in _PROSE):
        return rows.read(content, intake)
    if content.suffix in _PROSE or intake.reading.location == "-":
        return plain.read(content, intake)
    raise UnreadableError(
        f"it is no feed, wire item, JSON, table or page: it begins {' '.join(start[:60].split())!r}. "
        "Plain text is read from files that end in .txt"
    )
