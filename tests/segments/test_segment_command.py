import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from newstree.cli import main
from topics.segments import methods

SIX = [(1, 1), (1, 2), (2, 1), (8, 8), (8, 9), (9, 8)]
SHAPES = {
    "crescents": lambda seed: make_moons(500, noise=0.05, random_state=seed),
    "rings": lambda seed: make_circles(500, noise=0.04, factor=0.4, random_state=seed),
}
WAYS = [["--method", "kmeans"], ["--method", "hierarchical"], ["--method", "dbscan"]]


def written(separator=","):
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def segments_of_rows():
    return [row[-1] for row in written()[1:]]


@pytest.mark.parametrize("way", [[], *(["--linkage", name] for name in ("single", "complete", "average", "ward"))])
def test_six_points(segment, way):
    result = json.loads(segment(SIX, "--k", "2", "--no-scale", *way).stdout)
    assert [each["size"] for each in result["segments"]] == [3, 3]
    assert result["segments"][0]["centre"] == pytest.approx({"x": 4 / 3, "y": 4 / 3})
    assert result["segments"][1]["centre"] == pytest.approx({"x": 25 / 3, "y": 25 / 3})
    assert result["wcss"] == pytest.approx(8 / 3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", SHAPES)
def test_dbscan_and_single_linkage_find_shapes_that_kmeans_does_not(segment, shape, seed):
    points, truth = SHAPES[shape](seed)

    def agreement(*options):
        segment(points, "-o", "out.csv", *options)
        return adjusted_rand_score(truth, segments_of_rows())

    assert agreement("--method", "dbscan") > 0.97
    assert agreement("--linkage", "single", "--k", "2") == 1
    assert agreement("--k", "2") < 0.6


@pytest.mark.parametrize("shape", SHAPES)
def test_planted_outliers_are_noise(segment, shape):
    points = [*SHAPES[shape](0)[0], (4, 4), (-3, 3), (3, -3)]
    result = json.loads(segment(points, "--method", "dbscan", "-o", "out.csv").stdout)
    assert segments_of_rows()[-3:] == ["noise"] * 3
    assert len(result["segments"]) == 2
    assert result["noise"] == 3


@pytest.mark.parametrize("way", WAYS[:2])
@pytest.mark.parametrize("centres", [[(0, 0), (8, 0), (0, 8), (8, 8)], [(0, 0), (8, 0), (0, 8), (40, 40)]])
def test_the_elbow_finds_four_planted_segments(segment, centres, way):
    points, truth = make_blobs([200, 120, 80, 50], centers=centres, random_state=0)
    assert json.loads(segment(points, "-o", "out.csv", *way).stdout)["suggested_k"] == 4
    assert adjusted_rand_score(truth, segments_of_rows()) > 0.98


def test_scaling_keeps_a_large_unit_from_deciding_and_centres_keep_their_units(segment):
    rows = [(visits, spend) for visits in (1, 9) for spend in range(0, 1001, 100)]
    scaled = json.loads(segment(rows, "--k", "2").stdout)["segments"]
    assert [each["centre"] for each in scaled] == [{"x": 1, "y": 500}, {"x": 9, "y": 500}]
    assert scaled[0]["description"] == "Much lower x (1 against 5 overall); about average y."
    assert [each["centre"]["x"] for each in json.loads(segment(rows, "--k", "2", "--no-scale").stdout)["segments"]] == [
        5,
        5,
    ]


@pytest.mark.parametrize("way", WAYS)
def test_identical_rows_are_one_segment(segment, way):
    result = json.loads(segment([(0.1, 7)] * 30, "--report", "report.html", *way).stdout)
    assert [(each["size"], each["description"]) for each in result["segments"]] == [(30, "About average x, y.")]


@pytest.mark.parametrize("way", WAYS[:2])
def test_more_segments_asked_for_than_rows_differ(segment, way):
    result = segment([(1, 1), (1, 1), (5, 5)], "--k", "4", *way)
    assert [each["size"] for each in json.loads(result.stdout)["segments"]] == [2, 1]
    assert "Too few rows differ to make 4" in result.stderr


@pytest.mark.parametrize("way", WAYS)
def test_one_row_is_too_few(segment, way):
    result = segment([(1, 1)], *way)
    assert result.exit_code == 1
    assert "at least two rows" in result.stderr


def test_tied_heights_still_give_k_segments(segment):
    result = segment([(x, 0) for x in range(8)], "--linkage", "single", "--k", "3", "--no-scale")
    assert len(json.loads(result.stdout)["segments"]) == 3


def test_dbscan_on_counts_that_repeat(segment):
    rows = [(x + shift, y) for shift in (0, 20) for x in range(3) for y in range(3)] * 20
    result = json.loads(segment(rows, "--method", "dbscan", "--no-scale").stdout)
    assert [each["size"] for each in result["segments"]] == [180, 180]


def test_a_radius_that_leaves_only_noise(segment):
    result = json.loads(segment(SIX, "--radius", "0.001", "--report", "report.html").stdout)
    assert (result["segments"], result["noise"], result["wcss"]) == ([], 6, 0)


@pytest.mark.parametrize(("method", "limit"), [("hierarchical", 10_000), ("dbscan", 100_000)])
def test_too_many_rows_are_refused(segment, method, limit):
    result = segment([(1, 2)] * (limit + 1), "--method", method)
    assert result.exit_code == 1
    assert f"at most {limit:,} rows" in result.stderr


def test_too_wide_a_radius_is_refused(segment, monkeypatch):
    monkeypatch.setattr(methods, "MAX_DBSCAN_PAIRS", 30)
    assert "smaller --radius" in segment(SIX, "--radius", "50").stderr


def test_rows_are_written_back_as_they_came(segment):
    table = "name;x;y;Segment\n=1+1;-1,5;1;a\n沈柏舟;-1,5;2;b\nAda;90;90;c\n"
    segment(table, "--k", "2", "-o", "out.csv")
    assert written(";") == [
        ["name", "x", "y", "Segment", "segment_2"],
        ["'=1+1", "-1,5", "1", "a", "1"],
        ["沈柏舟", "-1,5", "2", "b", "1"],
        ["Ada", "90", "90", "c", "2"],
    ]


def test_a_workbook_with_a_title_and_totals(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Subscribers"], [], ["Name", "Spend"], ["a", 1.125], ["b", 2.375], ["Total", 3.5]]:
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    arguments = ["segment", str(tmp_path / "table.xlsx"), "--columns", "spend", "--k", "1"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert json.loads(result.stdout)["segments"][0]["centre"] == {"Spend": 1.75}


def test_bad_cells_are_reported_with_their_rows_and_nothing_is_written(segment):
    result = segment("x,y\n1,2\n\n3,\nmany,4\n", "-o", "out.csv")
    assert result.exit_code == 1
    assert "table.csv: row 4, column y is empty" in result.stderr
    assert "row 5, column x: 'many' is not a number" in result.stderr
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "dbscan", "--k", "2"], "do not go together"),
        (["--radius", "nan"], "finite"),
        (["-o", "table.csv"], "different files"),
        (["-o", "out.xlsx"], "writes CSV"),
        (["--columns", "x,,y"], "commas between"),
    ],
)
def test_misuse(segment, options, cause):
    result = segment(SIX, *options)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_dbscan_does_not_slice_a_segment_by_a_count(segment):
    spend = np.random.default_rng(0).uniform(0, 2, 2000)
    rows = [(row % 10 + 30 * (row < 500), amount) for row, amount in enumerate(spend)]
    result = json.loads(segment(rows, "--method", "dbscan", "--no-scale").stdout)
    assert [each["size"] for each in result["segments"]] == [1500, 500]
