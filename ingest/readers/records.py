"""JSON and JSON Lines: bare records, JSON Feed, and the envelopes in which news APIs wrap their results."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import orjson

from ingest.content import Content
from ingest.fields import Fields, as_text, listed
from ingest.intake import Intake, Raw
from ingest.limits import UnreadableError
from ingest.readers import ninjs, wordpress

_LISTS = ("articles", "items", "results", "docs", "posts", "entries", "stories", "hits", "item", "data", "news")
_ENVELOPE_DEPTH = 6
_TOO_DEEP = "its JSON is nested deeper than the limit of about 1,000 levels"
_LENIENT = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"\S")


def read(content: Content, intake: Intake, by_line: bool) -> None:
    reader = _Records(intake)
    top = content.start().splitlines()[:20]
    if len(top) > 1 and _is_record(top[0]):
        reader.lines(content)
    else:
        try:
            text = content.text().lstrip("\ufeff")
            documents = _documents(text)
        except UnreadableError:
            if not by_line and not any(map(_is_record, top)):
                raise
            reader.lines(content)
        else:
            reader.documents(documents, text, by_line)
    reader.finish()


class _Records:
    def __init__(self, intake: Intake) -> None:
        self.intake = intake
        self.fields = Fields(intake.source.fields)
        self.keys: list[str] = []
        self.recognised = False

    def lines(self, content: Content) -> None:
        self.intake.reading.format = "JSON Lines"
        wide = (content.encoding or "").lower().startswith(("utf-16", "utf-32"))
        data, encoding = (content.text().encode(), "utf-8") if wide else (content.data, content.encoding)
        # As bytes, which orjson reads fastest, and so that damage to one line leaves the others whole.
        for number, line in enumerate(io.BytesIO(data) if b"\n" in data else data.splitlines(), 1):
            if not line.strip():
                continue
            raw = partial(line.decode, "utf-8" if content.fault else encoding or "utf-8", "replace")
            try:
                try:
                    document = orjson.loads(line)
                except orjson.JSONDecodeError:
                    if content.fault and "\ufffd" in raw():
                        raise UnreadableError("it has a byte that is not UTF-8") from None
                    document = _parsed(raw().rstrip())
                self._document(document, f"line {number}", raw)
            except UnreadableError as error:
                self.intake.reject(f"line {number}", str(error).replace("line 1, ", ""), raw)

    def documents(self, documents: list[tuple[int, Any]], text: str, by_line: bool) -> None:
        self.intake.reading.format = "JSON Lines" if by_line or len(documents) > 1 else "JSON"
        if len(documents) == 1:
            return self._document(documents[0][1], "", partial(_raw, documents[0][1]))
        number, counted = 1, 0
        for start, document in documents:
            number, counted = number + text.count("\n", counted, start), start
            try:
                self._document(document, f"line {number}", partial(_raw, document))
            except UnreadableError as error:
                self.intake.reject(f"line {number}", str(error), partial(_raw, document))
        return None

    def finish(self) -> None:
        if self.keys and not self.recognised:
            raise UnreadableError(
                f"no key is a title or a body; it has {listed(self.keys)}. "
                "Rename one to `title`, or name it under the source's `fields` in config.yaml"
            )
        if self.keys:
            self.fields.check(self.keys)
        self.intake.reading.columns = self.fields.used

    def _document(self, document: Any, where: str, raw: Raw) -> None:
        if not where and isinstance(document, dict):
            document = self._rows(document) or document
        if isinstance(document, dict) and self._is_article(document):
            return self._record(document, where or "item 1", raw)
        records = self._unwrapped(document)
        if records is None:
            _refuse_api_error(document)
            return self._record(document, where or "item 1", raw)
        if isinstance(document, dict) and "jsonfeed.org" in as_text(document.get("version")):
            self.intake.reading.format = "JSON Feed"
            self.intake.skips_blanks = True
            self.intake.outlet, self.intake.language = as_text(document.get("title")), as_text(document.get("language"))
            self.intake.base = as_text(document.get("home_page_url")) or self.intake.base
            self.intake.next_page = as_text(document.get("next_url")) or None
        for number, record in enumerate(records, 1):
            self._record(record, f"{where}, item {number}".lstrip(", "), partial(_raw, record))
        return None

    def _rows(self, table: dict[str, Any]) -> list[dict[str, Any]]:
        """The rows of a data frame, saved as its `columns` and `data`, or column by column. None of anything else."""
        names, rows, columns = table.get("columns"), table.get("data"), list(table.values())
        if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        if not self.fields.recognise(list(table)):
            return []
        if all(isinstance(column, dict) and all(map(str.isdecimal, column)) for column in columns):
            indexes = dict.fromkeys(index for column in columns for index in column)
            return [{name: column.get(index) for name, column in table.items()} for index in indexes]
        if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
            rows = [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
            return [] if any(map(self._holds_articles, columns)) else rows
        return []

    def _is_article(self, record: dict[str, Any]) -> bool:
        """A feed or a page of results may have a title too, but it also has a list of things with titles."""
        if "errors" in record or "error" in record or record.get("status") in ("error", "ERROR"):
            return "title" in record
        if not record.keys().isdisjoint(_LISTS) and record.keys().isdisjoint(("body", "content", "published_at")):
            for key in _LISTS:
                if isinstance(inner := record.get(key), list) and (self._holds_articles(inner) or key == "items"):
                    return False
        if isinstance(inner := record.get("content"), list) and any("title" in e for e in inner if isinstance(e, dict)):
            return "title" in record
        return self.fields.holds_text(record) or ninjs.is_item(record)

    def _holds_articles(self, entries: list[Any]) -> bool:
        return any(isinstance(entry, dict) and self.fields.holds_text(_inner(entry)) for entry in entries[:20])

    def _unwrapped(self, document: Any) -> list[Any] | None:
        """The records in an envelope, looked for level by level, under the usual keys first."""
        if isinstance(document, list):
            return document
        level, unrecognised = [document], None
        for _ in range(_ENVELOPE_DEPTH):
            envelopes = [value for value in level if isinstance(value, dict)]
            pairs = [pair for envelope in envelopes for pair in envelope.items() if pair[0] not in ("error", "errors")]
            lists = [(key, value) for key, value in pairs if isinstance(value, list)]
            if found := [(key, value) for key, value in lists if self._holds_articles(value)]:
                usual = [(key, value) for key, value in found if key in _LISTS]
                return [record for _, value in usual or found for record in value]
            unrecognised = next((value for key, value in lists if key in _LISTS), unrecognised)
            level = [value for _, value in pairs if isinstance(value, dict)]
            if unrecognised is None and (records := [value for value in level if self._is_article(value)]):
                return records
        return unrecognised

    def _record(self, record: Any, where: str, raw: Raw) -> None:
        if not isinstance(record, dict):
            return self.intake.reject(where, "it is not a JSON object", raw)
        record = _inner(record)
        self.keys = self.keys or list(record)
        item = self.fields.pick(record)
        for dialect, name in ((ninjs, "ninjs"), (wordpress, "WordPress API")):
            if dialect.is_item(record):
                self.intake.reading.format, self.recognised = name, True
                mapped = {field: item[field] for field in self.intake.source.fields if field in item}
                own = dialect.item_of(record, item)
                if own:
                    return self.intake.add(where, own | mapped, raw)
                for story in (stories := ninjs.packaged(record)):
                    self._record(story, where, raw)
                return None if stories else self.intake.skip()
        self.recognised = self.recognised or "withdrawn" in item or self.fields.holds_text(record)
        return self.intake.add(where, item, raw)


def _inner(record: dict[str, Any]) -> dict[str, Any]:
    """Some APIs wrap each result once more, as {"meta": ..., "item": {...}}."""
    if len(record) <= 3 and "title" not in record:
        for key in ("item", "data", "node", "article"):
            if isinstance(inner := record.get(key), dict):
                return inner
    return record


def _refuse_api_error(document: Any) -> None:
    if isinstance(document, dict):
        for key in ("message", "error", "errors", "fault", "detail", "response", "results"):
            if said := document.get(key):
                raise UnreadableError(f"it holds no articles but this message: {_raw(said)[:300]}")


def _raw(record: Any) -> str:
    try:
        return json.dumps(record, ensure_ascii=False)
    except RecursionError:
        return ""


def _is_record(line: str) -> bool:
    try:
        return line.startswith("{") and line.rstrip().endswith("}") and bool(_parsed(line))
    except UnreadableError:
        return False


def _parsed(line: str) -> Any:
    documents = [document for _, document in _leniently(line.lstrip("\ufeff").removesuffix(","))]
    return documents[0] if len(documents) == 1 else documents


def _documents(text: str) -> list[tuple[int, Any]]:
    try:
        return [(0, orjson.loads(text))]
    except orjson.JSONDecodeError:
        return list(_leniently(text))


def _leniently(text: str) -> Iterator[tuple[int, Any]]:
    """What scripts write and orjson refuses: NaN, half an emoji, a bare tab, one document after another."""
    position = 0
    while start := _NOT_SPACE.search(text, position):
        try:
            document, position = _LENIENT.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at")
            raise UnreadableError(f"not valid JSON: {cause} at line {error.lineno}, column {error.colno}") from error
        except RecursionError:
            raise UnreadableError(_TOO_DEEP) from None
        except ValueError as error:
            raise UnreadableError("not valid JSON: a number has thousands of digits") from error
        yield start.start(), document
