"""The segments and their pictures as one HTML file that needs no network."""

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from topics.segments.plots import Plot, colour
from topics.segments.summary import Summary, figure

MAX_LISTED = 100


def report_page(summary: Summary, plots: list[Plot], *, table: str, method: str, scaled: bool) -> bytes:
    pages = Environment(loader=PackageLoader("topics.segments", "."), autoescape=True)
    page = pages.get_template("report.html").render(
        summary=summary,
        listed=summary.segments[:MAX_LISTED],
        rows=len(summary.numbers),
        plots=plots,
        table=table,
        method=method,
        scaled=scaled,
        colour=colour,
        figure=figure,
        plotly=get_plotlyjs(),
    )
    return page.encode()
