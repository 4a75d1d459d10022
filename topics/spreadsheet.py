"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Spreadsheets set to Chinese or Japanese take the full-width signs as well.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_SIGNED_NUMBER = re.compile(r"\s*[+-][$€£¥]?\d[\d.,\s]*(?:[eE][+-]?\d+)?[$€£¥%]?")


def spreadsheet_csv(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """The rows, header first, as UTF-8 with the byte-order mark without which Excel garbles Chinese.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers, also when they
    come as text. None is an empty cell.
    """
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
