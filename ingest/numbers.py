"""A table's cells as numbers, spelled as people save them: `1,234.5`, `1.234,5 €`, `1 234`, `(12)`, `45%`."""

import difflib
import re
import unicodedata
from typing import NamedTuple

import numpy as np

from ingest.tables import Table
from topics.errors import NewstreeError

LARGEST = 1e100  # squares and their sums must stay finite
MAX_CELL_LENGTH = 200
MAX_FAULTS_SHOWN = 5

_PLAIN_SIGNS = str.maketrans("−–－＋．，（）％＄￥￡’\xa0\u202f\u2009", "---+.,()%$¥£'   ")
_UNIT = r"[A-Z]{0,2}\$|[£¥\u20a0-\u20c0%元円]|zł|kr\.?|Kč|USD|EUR|GBP|CNY|RMB|JPY|CHF|HKD|TWD|SGD|CAD|AUD|INR|PLN|SEK"
_CELL = re.compile(
    rf"([-+(]?) *({_UNIT})? *([-(]?)([.,]?\d(?:[\d.,' ]*\d)?)([eE][-+]?\d+)? *([-)]?) *({_UNIT})?([-)]?)",
)
# Thousands come in threes; India groups the higher digits in twos.
_DIGITS = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{2,3}})*[{other}' ]\d{{3}})(?:[{mark}]\d+)?")
    for mark, other in (".,", ",.")
}
_WITHOUT_THOUSANDS = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_PLAIN = re.compile(r"-?\d{1,50}(?:\.\d{1,50})?")
_EITHER_WAY = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class _Spelling(NamedTuple):
    """What a cell is worth with a decimal point and with a decimal comma; NaN where it cannot be read so."""

    with_point: float
    with_comma: float
    unit: str


_NO_NUMBER = _Spelling(np.nan, np.nan, "")


def find_columns(table: Table, names: list[str]) -> list[int]:
    """The place of each name in the header. Case and spacing count only where two columns differ by nothing else."""
    places = []
    for name in names:
        found = [place for place, heading in enumerate(table.header) if heading == name]
        found = found or [place for place, heading in enumerate(table.header) if _loose(heading) == _loose(name)]
        if not found:
            close = difflib.get_close_matches(name, table.header, 1)
            hint = f" (did you mean {close[0]!r}?)" if close else ""
            raise NewstreeError(f"there is no column {name!r}{hint}. The columns are: {', '.join(table.header)[:500]}")
        if len(found) > 1:
            raise NewstreeError(f"{len(found)} columns are called {name!r}: rename all but one")
        if found[0] in places:
            raise NewstreeError(f"the column {name!r} is asked for twice")
        places += found
    return places


def read_numbers(table: Table, places: list[int], decimal: str | None = None) -> np.ndarray:
    """The columns at `places` as (rows, columns) floats, or a NewstreeError that names the faulty rows.

    Without `decimal`, a column's own cells settle its decimal mark, or else those of the other columns.
    """
    if table.rejects:
        raise _faults([f"{reject.where}: {reject.cause}" for reject in table.rejects], len(table.rejects))
    if not table.rows:
        raise NewstreeError("there are no rows under the header")
    readings = np.stack([_both_readings(table, place) for place in places], axis=1)
    fits = np.abs(readings) <= LARGEST
    unreadable = np.argwhere(~(fits[..., ".,".index(decimal)] if decimal else fits.any(axis=2)))
    if len(unreadable):
        shown = unreadable[:MAX_FAULTS_SHOWN]
        causes = [f"{_cell(table, r, places[c])} {_cause(readings[r, c], table.rows[r][places[c]])}" for r, c in shown]
        raise _faults(causes, len(unreadable))
    if decimal:
        return readings[..., ".,".index(decimal)].copy()

    whole_column_fits = fits.all(axis=0)
    proven = {int(marks.argmax()) for marks in whole_column_fits if marks.sum() == 1}
    columns = [_settled(table, place, readings[:, column], proven) for column, place in enumerate(places)]
    return np.column_stack(columns)


def _settled(table: Table, place: int, readings: np.ndarray, proven: set[int]) -> np.ndarray:
    """The right one of a column's two readings. `proven` are the ones that the table's other columns call for."""
    not_point, not_comma = (np.flatnonzero(np.isnan(reading)) for reading in readings.T)
    if len(not_point) and len(not_comma):
        raise NewstreeError(
            f"{_cell(table, not_point[0], place)} has a decimal comma, "
            f"but {_cell(table, not_comma[0], place)} has a decimal point. Use one of them throughout."
        )
    if len(not_point) or len(not_comma):
        return readings[:, 1 if len(not_point) else 0]
    doubtful = np.flatnonzero(readings[:, 0] != readings[:, 1])
    has_commas = any("," in table.rows[row][place].translate(_PLAIN_SIGNS) for row in doubtful)
    if not len(doubtful) or (not table.separator and not has_commas):  # a workbook's own numbers have a point
        return readings[:, 0]
    if len(proven) == 1:
        return readings[:, min(proven)]
    if table.separator == "," and not has_commas:
        return readings[:, 0]
    with_point, with_comma = readings[doubtful[0]]
    raise NewstreeError(
        f"{_cell(table, doubtful[0], place)} could be {with_point:g} or {with_comma:g}, and no other cell settles it. "
        "Give --decimal point for the first or --decimal comma for the second."
    )


def _both_readings(table: Table, place: int) -> np.ndarray:
    cells = [row[place] for row in table.rows]
    distinct = dict.fromkeys(cells)
    if all(map(_PLAIN.fullmatch, distinct)) and not any(map(_EITHER_WAY.fullmatch, distinct)):
        plain = np.array(cells, dtype=float)  # the usual column, several times as fast
        return np.column_stack([plain, np.where(["." in cell for cell in cells], np.nan, plain)])
    spellings = {cell: _spelling(cell) for cell in distinct}
    units = {spelling.unit: cell for cell, spelling in spellings.items() if spelling is not _NO_NUMBER}
    if "%" not in units:
        units.pop("", None)  # a price may go without its sign, but 0.5 beside 50% may be either
    if len(units) > 1:
        one, other, *_ = (_cell(table, cells.index(cell), place) for cell in units.values())
        raise NewstreeError(f"{one} and {other} are in different units")
    return np.array([spellings[cell][:2] for cell in cells])


def _spelling(cell: str) -> _Spelling:
    parts = len(cell) <= MAX_CELL_LENGTH and _CELL.fullmatch(cell.translate(_PLAIN_SIGNS).strip())
    if not parts:
        return _NO_NUMBER
    opening, unit, inner_opening, digits, exponent, inner_closing, unit_after, closing = parts.groups("")
    sign = {("", ""): 1, ("+", ""): 1, ("-", ""): -1, ("", "-"): -1, ("(", ")"): -1}.get(
        (opening + inner_opening, inner_closing + closing)
    )
    if not sign or (unit and unit_after):
        return _NO_NUMBER
    with_point, with_comma = (
        sign * float(digits.translate(_WITHOUT_THOUSANDS[mark]) + exponent) if pattern.fullmatch(digits) else np.nan
        for mark, pattern in _DIGITS.items()
    )
    return _Spelling(with_point, with_comma, unit or unit_after)


def _loose(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def _cell(table: Table, row: int, place: int) -> str:
    text = table.rows[row][place].strip()
    return f"row {table.numbers[row]}, column {table.header[place]}" + (f": {text[:40]!r}" if text else "")


def _cause(readings: np.ndarray, cell: str) -> str:
    if np.isnan(readings).all():
        return "is not a number" if cell.strip() else "is empty"
    return "is too large" if np.nanmin(np.abs(readings)) > LARGEST else "does not fit --decimal"


def _faults(faults: list[str], count: int) -> NewstreeError:
    more = [f"and {count - MAX_FAULTS_SHOWN:,} more"] if count > MAX_FAULTS_SHOWN else []
    return NewstreeError("\n  ".join(faults[:MAX_FAULTS_SHOWN] + more))
