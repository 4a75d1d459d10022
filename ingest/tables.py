"""CSV, TSV and Excel workbooks as people save them: any separator and encoding, titles above, empty rows between."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from ingest.content import Content, read_file
from ingest.limits import MAX_CELLS, MAX_FILE_BYTES, UnreadableError, too_large, unpacked_limit
from ingest.reading import Reject

Row = list[str]
Recogniser = Callable[[Row], int]

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_TOP_ROWS = 50
_REREADINGS = 20
_TOO_MANY_CELLS = f"a table in it spans more than the limit of {MAX_CELLS:,} cells"
_TOTAL = re.compile(r"\s*((grand )?totals?|sum|合计|合計|总计|總計)\s*[:：]?\s*", re.IGNORECASE)
_NOT_A_NAME = re.compile(r"\s*[-+$€£¥(]?\d|.{40}|https?:")


@dataclass(slots=True)
class Table:
    """Every row is as wide as the header, and every cell is text. `numbers[i]` is the row or line of `rows[i]`.

    `separator` is empty for a workbook, whose numbers are written with a decimal point and dates as in ISO 8601.
    `rejects` are the rows that do not fit the header. Empty rows and a closing row of totals are left out.
    """

    header: Row
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    separator: str = ""
    sheet: str = ""


def read_table(path: Path) -> Table:
    """The table in a file; of a workbook, its fullest sheet. Raises a NewstreeError that names the file and cause."""
    try:
        tables = tables_in(Content(read_file(path), path.name))
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error}") from error
    return max(tables, key=lambda table: len(table.rows) * len(table.header))


def is_workbook(content: Content) -> bool:
    return content.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def tables_in(content: Content, recognise: Recogniser = lambda row: 0) -> list[Table]:
    """One table a sheet. `recognise` counts the column names that the caller knows, which helps to find the header."""
    found = _sheets(content, recognise) if is_workbook(content) else [_delimited(content, recognise)]
    if not (tables := [table for table in found if table]):
        raise UnreadableError("it is empty")
    return tables


def separator_of(lines: list[str], recognise: Recogniser) -> tuple[str, int]:
    """The separator under which a header is best recognised, or else the rows agree best; and the names known."""

    def merit(separator: str) -> tuple[int, float, int]:
        rows = [row for row in islice(_split(lines, separator), _TOP_ROWS) if _is_content(row)]
        widths = Counter(len(row) for row in rows)
        width, agreeing = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
        # Under a wrong separator every row has one cell, so that agreement counts for less.
        agreement = (2 if width > 1 else 1) * agreeing / max(len(rows), 1)
        if separator == "," and rows and len(rows[0]) == 1 and all(re.fullmatch(r"-?\d+", row[0]) for row in rows[1:]):
            agreement = 0  # one column of numbers with decimal commas
        return max(map(recognise, rows), default=0), agreement, -abs(len(rows[0]) - width) if rows else 0

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best, merits[best][0]


def _split(lines: Iterator[str] | list[str], separator: str, strict: bool = False) -> Any:
    csv.field_size_limit(MAX_FILE_BYTES)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _delimited(content: Content, recognise: Recogniser) -> Table | None:
    lines = content.lines().readlines()
    if hint := re.fullmatch(r'"?sep=([^"\r\n ])"?\s*', lines[0] if lines else ""):
        separator, lines[0] = hint[1], "\n"
    else:
        separator, _ = separator_of(lines[:1000], recognise)
    table = _table(_records(lines, separator), recognise, separator)
    if table and len(table.header) == 1 and table.rejects:
        # Nothing needs quoting in a list of one column, so its commas are part of the text.
        table = _table(_records(lines, _NO_SEPARATOR), recognise, separator)
    return table


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, Row | Reject]]:
    """Strict, since a lenient reader lets one unclosed quote swallow the rows after it."""
    done, reread = 0, 0
    while done < len(lines):
        start = done
        reader = _split(map(lines.__getitem__, range(start, len(lines))), separator, strict=True)
        try:
            for row in reader:
                yield done + 1, row
                done = start + reader.line_num
        except csv.Error:
            reread += start + reader.line_num - done
            if reread > _REREADINGS * len(lines):
                raise UnreadableError(f"its quotation marks do not pair up, as on line {done + 1}") from None
            line = lines[done].rstrip()
            done += 1
            if line.count('"') % 2:
                yield done, Reject(f"line {done}", "a quotation mark opens a cell and never closes it", line)
            else:
                yield done, _loosely_quoted(line, separator)


def _loosely_quoted(line: str, separator: str) -> Row:
    """A line in which a cell goes on after its closing quote, as does the headline `"No deal" says union`."""
    edge = re.escape(separator)
    cells = re.findall(rf'(?:^|{edge}) *(?:"((?:[^"]|"")*+)" *(?={edge}|$)|([^{edge}]*))', line)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]


def _is_content(row: Row) -> bool:
    return bool("".join(row).strip(_SEPARATORS + " \r\n")) and not row[0].startswith("# ")


def _table(records: Iterator[tuple[int, Row | Reject]], recognise: Recogniser, separator: str = "") -> Table | None:
    top = list(islice((record for record in records if not isinstance(record[1], list) or any(record[1])), _TOP_ROWS))
    candidates = [(number, row) for number, row in top if isinstance(row, list) and _is_content(row)]
    if not candidates:
        return None
    header_number, names = candidates[_header_index([row for _, row in candidates], recognise)]
    table = Table([name.strip() for name in names], separator=separator)
    width = len(names)
    most_rows = MAX_CELLS // width
    for part in ([record for record in top if record[0] > header_number], records):
        for number, row in part:
            if isinstance(row, Reject):
                table.rejects.append(row)
            elif len(row) > width and "".join(row[width:]).strip():
                cause = f"{len(row)} cells under a header of {width}: put quotes around text that holds {separator!r}"
                table.rejects.append(Reject(f"line {number}", cause, separator.join(row)))
            elif len(table.rows) > most_rows:
                raise UnreadableError(_TOO_MANY_CELLS)
            elif row != names and "".join(row).strip():
                table.rows.append(row if len(row) == width else (row + [""] * width)[:width])
                table.numbers.append(number)
    if table.rows and _is_total(table.rows[-1]):
        del table.rows[-1], table.numbers[-1]
    return table


def _header_index(rows: list[Row], recognise: Recogniser) -> int:
    known = [recognise(row) for row in rows]
    if any(known):
        return known.index(max(known))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = sorted(filled)[len(filled) * 3 // 4]
    index = next(index for index, count in enumerate(filled) if 2 * count > usual)
    # A row of group names, or `Exported: today`, leaves columns unnamed that a row of names below it fills.
    while index + 2 < len(rows) and filled[index + 1] > filled[index]:
        unnamed_index = not rows[index][0].strip() and filled[index] == len(rows[index]) - 1
        if unnamed_index or any(map(_NOT_A_NAME.match, rows[index + 1])):
            break
        index += 1
    return index


def _is_total(row: Row) -> bool:
    label, *figures = (cell for cell in row if cell.strip())
    return bool(_TOTAL.fullmatch(label) and figures) and not any(re.search(r"[^\W\d]{2}", cell) for cell in figures)


def _sheets(content: Content, recognise: Recogniser) -> list[Table | None]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    tables = []
    try:
        if content.data.startswith(b"PK"):
            _check_size(content.data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content.data))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
                table = _table(enumerate(([*map(_cell_text, row)] for row in cells), 1), recognise)
                if table:
                    table.sheet = sheet.name
                tables.append(table)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UnreadableError(f"it is not a workbook that can be read ({error})") from error
    return tables


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _check_size(data: bytes) -> None:
    """calamine holds the whole rectangle of a sheet, so one cell in a far corner would exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not any(name.lower().startswith("xl/") for name in archive.namelist()):
            raise UnreadableError("it is a zip archive but no Excel workbook: unpack it, or save it as XLSX or CSV")
        if sum(member.file_size for member in archive.infolist()) > (limit := unpacked_limit(len(data))):
            raise too_large("unpacked, it", limit)
        for name in archive.namelist():
            if "worksheets/" in name:
                sheet = archive.read(name)
                height = max(map(int, re.findall(rb'row r="(\d{1,9})"', sheet)), default=0)
                columns = set(re.findall(rb'c r="([A-Z]{2,3})\d', sheet))
                width = max((_column_number(column) for column in columns), default=26)
                if height * width > MAX_CELLS:
                    raise UnreadableError(_TOO_MANY_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
