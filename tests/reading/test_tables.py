import csv
import io
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.tables import read_table
from topics.errors import NewstreeError


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "readers.csv"

    def table(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path)

    return table


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("age,visits,town\n31,4,Leith\n45,9,Ayr\n", [2, 3]),
        ("age;visits;town\r31;4;Leith\r\r45;9;Ayr\r;;\r", [2, 4]),
        ("sep=|\nage|visits|town\n31|4|Leith\n45|9|Ayr", [3, 4]),
        ("Readers, March\n\nage\tvisits\ttown\n31\t4\tLeith\n45\t9\tAyr\n", [4, 5]),
        ("# Exported: today\nPerson,,Place\nage,visits,town\n31,4,Leith\n45,9,Ayr\nTotal,13,\n", [4, 5]),
        ('age , visits, "town" \n31, 4, "Leith" \nage ,visits,town\n45,9,Ayr,,\n', [2, 4]),
    ],
)
def test_a_table_as_people_save_it(table, text, numbers):
    found = table(text)
    assert (found.header, found.rows) == (["age", "visits", "town"], [["31", "4", "Leith"], ["45", "9", "Ayr"]])
    assert (found.numbers, found.rejects) == (numbers, [])


def test_decimal_commas_are_not_separators(table):
    assert table("a;b\n1,5;2,5\n3,5;4,5\n").rows == [["1,5", "2,5"], ["3,5", "4,5"]]
    assert table("spend\n1,5\n3,25\n7,5\n8,5\n").rows == [["1,5"], ["3,25"], ["7,5"], ["8,5"]]


def test_an_unnamed_index_column_does_not_hide_the_header(table):
    assert table(",town,plan\nx,Leith,print\ny,Ayr,web\nz,Oban,web\n").header == ["", "town", "plan"]


def test_a_workbook_gives_its_fullest_sheet_as_text(table):
    found = table(
        workbook(Notes=[["Read me"]], Data=[[], [None, "age", "joined"], [None, 31.0, datetime(2025, 3, 4, 8)]])
    )
    assert (found.sheet, found.rows, found.numbers) == ("Data", [["", "31", "2025-03-04 08:00:00"]], [3])


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b",,\n,,\n", "empty"), (b"PK\x03\x04cut", "workbook")])
def test_a_bad_file_is_named_with_its_cause(table, content, cause):
    with pytest.raises(NewstreeError, match=rf"readers\.csv: .*{cause}"):
        table(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_chinese_columns_in_any_encoding(read, encoding):
    text = (
        "今日稿件\n标题,发布时间,来源,正文\n港口大桥因船只撞击关闭,2025年3月4日 08:15,港城日报,警方表示没有人员受伤。\n"
    )
    reading = read("a.csv", text.encode(encoding))
    [article] = reading.articles
    assert (article.title, article.source) == ("港口大桥因船只撞击关闭", "港城日报")
    assert article.published_at == datetime(2025, 3, 4, 8, 15, tzinfo=UTC)
    assert reading.columns == {"title": "标题", "body": "正文", "published_at": "发布时间", "source": "来源"}


def test_broken_rows_cost_only_themselves(read):
    text = 'id,title,url\n1,"Never closed,x\n2,"No deal" says union,x\n3,Wind, rain,x\n4,"Two\nlines",x\n5,,x\n'
    reading = read("a.csv", text)
    assert [article.title for article in reading.articles] == ['"No deal" says union', "Two lines"]
    assert {reject.where: reject.raw for reject in reading.rejects} == {
        "line 2": '1,"Never closed,x',
        "line 4": "3,Wind,rain,x",
        "line 7": "5,,x",
    }


def test_quotes_that_never_pair_up_are_refused(read):
    assert "do not pair up" in read("a.csv", "title,url\n" + 'a","b\n' * 500).error


def test_one_column_needs_no_quotes(read):
    titles = ["Wind, rain and hail", "Port shuts; ferries wait", "Calm"]
    assert [article.title for article in read("a.csv", "\n".join(["headline", *titles])).articles] == titles


def test_the_time_of_scraping_is_no_publication_date(read):
    assert read("a.csv", "S/N,Title,scraped_at\n1,Ferry,2025-03-04\n").articles[0].published_at is None


def test_every_sheet_of_articles_is_read(read):
    reading = read("a.xlsx", workbook(Notes=[["Read me"]], Mon=[["id", "Title"], [7, "A"]], Tue=[["Headline"], ["B"]]))
    assert [(article.id, article.title) for article in reading.articles] == [("7", "A"), (None, "B")]


def test_unknown_columns_name_the_fix_and_a_mapping_reads_them(read):
    text = "Kop,Tekst\nVeerstaking voorbij,De boten varen weer.\n"
    assert "'Kop', 'Tekst'" in read("a.csv", text).error
    assert read("a.csv", text, fields={"title": "kop", "body": "Tekst"}).articles[0].body == "De boten varen weer."
    assert "body from 'Text'" in read("a.csv", text, fields={"title": "Kop", "body": "Text"}).error


def test_a_cell_in_a_far_corner_is_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "title", "x"
    book.save(saved := io.BytesIO())
    assert "50,000,000 cells" in read("a.xlsx", saved.getvalue()).error


def test_a_workbook_bomb_is_refused(read):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51_000_000))
    assert "unpacked, it is larger than the limit" in read("a.xlsx", saved.getvalue()).error


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('ab港é1,;\t|"\n ', max_size=8).map("x{}x".format), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_survives_saving(table, rows, separator, quoting, encoding):
    csv.writer(saved := io.StringIO(), delimiter=separator, quoting=quoting).writerows([["one", "two", "three"], *rows])
    found = table(saved.getvalue().encode(encoding))
    assert (found.header, found.rows) == (["one", "two", "three"], rows)
