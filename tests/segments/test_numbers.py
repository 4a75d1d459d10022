import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.numbers import find_columns, read_numbers
from ingest.reading import Reject
from ingest.tables import Table
from topics.errors import NewstreeError


def read(*columns, separator=";", decimal=None):
    rows = [list(row) for row in zip(*columns, strict=True)]
    table = Table(list("ab")[: len(columns)], rows, list(range(2, len(rows) + 2)), separator=separator)
    return read_numbers(table, list(range(len(columns))), decimal)[:, 0].tolist()


@pytest.mark.parametrize(
    "cell",
    ["-1234.5", "-1,234.50", "-1.234,5", "−1\xa0234,5 €", "-1'234.5", "($1,234.50)", "$-1234.5", "-US$1234.5",
     "1234,5-", "-1.2345E+03", "－１２３４．５元", "EUR -1234,50", " -1234.5 "],
)  # fmt: skip
def test_spellings(cell):
    assert read([cell]) == [-1234.5]


@pytest.mark.parametrize(
    "cell",
    ["nan", "inf", "n/a", "-", "12k", "1.2万", "10²", "1_000", "1,2,3", "12 34", "03.04.2025", "2025-03-04", "(5",
     "--5", "$5€", "1e999", "9" * 5000],
    ids=lambda cell: cell[:10],
)  # fmt: skip
def test_what_is_no_number(cell):
    with pytest.raises(NewstreeError, match="row 3, column a"):
        read(["1", cell])


@pytest.mark.parametrize(
    ("columns", "options", "first"),
    [
        ([["1.234", "2.5"]], {}, 1.234),
        ([["1.234", "2,5"]], {}, 1234),
        ([["1.234", "1.000.000"]], {}, 1234),
        ([["1,234", "12,34,567"]], {}, 1234),
        ([["1,234", "0,125"]], {}, 1.234),
        ([["1.234"], ["2,5"]], {}, 1234),
        ([["1,234"], ["2.5"]], {}, 1234),
        ([["1.234"]], {"separator": ","}, 1.234),
        ([["1.234"], ["2,5"]], {"separator": ""}, 1.234),
        ([["1.234"]], {"decimal": ","}, 1234),
        ([["45%", "5 %"]], {}, 45),
    ],
)
def test_what_settles_the_decimal_mark(columns, options, first):
    assert read(*columns, **options)[0] == first


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        (["7", "1.234"], {}, "row 3, column a: '1.234' could be 1.234 or 1234"),
        (["1,234"], {"separator": ","}, "could be 1234 or 1.234"),
        (["1,5", "1.5"], {}, "'1,5' has a decimal comma, but row 3"),
        (["1.5"], {"decimal": ","}, "does not fit --decimal"),
        (["$5", "€5"], {}, "different units"),
        (["50%", "0.5"], {}, "different units"),
        (["x"] * 100, {}, "and 95 more"),
    ],
)
def test_doubt_is_refused_with_its_reason(cells, options, cause):
    with pytest.raises(NewstreeError, match=re.escape(cause)):
        read(cells, **options)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=5),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "{} €", "£{}"]),
)
def test_money_survives_any_spelling(cents, marks, shape):
    cells = [shape.format(f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks))) for amount in cents]
    assert read(cells) == [amount / 100 for amount in cents]


def test_a_broken_row_is_not_dropped_in_silence():
    with pytest.raises(NewstreeError, match="line 3: too wide"):
        read_numbers(Table(["a"], [["1"], ["2"]], [2, 4], [Reject("line 3", "too wide")]), [0])


def test_finding_columns():
    table = Table(["Total Spend", "n", "N", "twin", "twin"])
    assert find_columns(table, ["N", "total_spend"]) == [2, 0]
    for names, cause in [(["Total Spent"], "did you mean"), (["twin"], "2 columns"), (["n", "n"], "twice")]:
        with pytest.raises(NewstreeError, match=cause):
            find_columns(table, names)
