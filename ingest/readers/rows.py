"""CSV, TSV and workbooks: an article a row, from every sheet that has a title or a body column."""

import csv
import io
from functools import partial

from ingest.content import Content
from ingest.fields import Fields, listed
from ingest.intake import Intake
from ingest.limits import UnreadableError
from ingest.tables import Table, tables_in


def read(content: Content, intake: Intake) -> None:
    fields = Fields(intake.source.fields)
    tables = tables_in(content, fields.recognise)
    intake.reading.format = {"": "workbook", "\t": "TSV"}.get(tables[0].separator, "CSV")
    usable = [table for table in tables if fields.recognise(table.header)]
    if not usable:
        header = max(tables, key=lambda table: len(table.rows)).header
        raise UnreadableError(
            f"no column is a title or a body; it has {listed(header)}. "
            "Rename one to `title`, or name it under the source's `fields` in config.yaml"
        )
    if not any(table.rows or table.rejects for table in usable):
        raise UnreadableError("it has a header but no rows")
    for table in usable:
        place = "line" if table.separator else f"sheet {table.sheet}, row" if len(usable) > 1 else "row"
        names = _distinct(table.header)
        for number, row in zip(table.numbers, table.rows, strict=True):
            intake.add(f"{place} {number}", fields.pick(dict(zip(names, row, strict=True))), partial(_raw, table, row))
        for reject in table.rejects:
            intake.reject(reject.where, reject.cause, reject.raw)
    fields.check(usable[0].header)
    intake.reading.columns = fields.used


def _distinct(header: list[str]) -> list[str]:
    """Of two columns with one name, the second stands in where the first is empty."""
    first = {name: index for index, name in reversed(list(enumerate(header)))}
    return [name if first[name] == index else f"{name} (column {index + 1})" for index, name in enumerate(header)]


def _raw(table: Table, row: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=table.separator or ",").writerow(row)
    return line.getvalue()
