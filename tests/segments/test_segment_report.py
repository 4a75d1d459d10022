from pathlib import Path

import pytest
from sklearn.datasets import make_blobs

NAMES = ["<b>spend</b> & 消费", "</script><img src=x>", "%{y} {{ rows }}"]


@pytest.mark.parametrize(
    ("method", "columns", "plots", "mark"),
    [("kmeans", 2, 3, "K = 3"), ("hierarchical", 3, 4, "3 segments"), ("dbscan", 1, 3, "radius")],
)
def test_the_report_draws_offline_and_names_stay_text(segment, browser, method, columns, plots, mark):
    points, _ = make_blobs(150, centers=[[0] * columns, [20] * columns, [40] * columns], random_state=0)
    segment(points, "--method", method, "--report", "report.html", header=NAMES[:columns])
    address = Path("report.html").resolve().as_uri()
    requests, errors = [], []
    with browser.new_page(offline=True) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        page.wait_for_function(f"document.querySelectorAll('.cartesianlayer').length === {plots}")
        assert page.locator("#plot-2 .xtick text").all_text_contents() == NAMES[:columns]
        assert page.locator("thead th").all_text_contents()[3:-1] == [f"Mean {name}" for name in NAMES[:columns]]
        assert page.locator("#plot-1 .scatterlayer .point").count() == 150
        assert mark in page.locator(f"#plot-{plots} .annotation-text").text_content()
    assert (requests, errors) == ([address], [])
