"""`newstree segment`."""

import csv
import itertools
import json
import math
from pathlib import Path

import click

from topics.errors import NewstreeError

MAX_K = 100
MAX_MIN_POINTS = 200
METHOD_OPTIONS = {"kmeans": {"k"}, "hierarchical": {"k", "linkage"}, "dbscan": {"radius", "min_points"}}
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("path", metavar="TABLE", type=click.Path(path_type=Path))
@click.option("--columns", required=True, metavar="A,B,C", help="The columns of numbers to group by.")
@click.option("--method", type=click.Choice(list(METHOD_OPTIONS)), help="[default: kmeans, or as the options imply]")
@click.option("--k", type=click.IntRange(1, MAX_K), help="Number of segments.  [default: at the elbow]")
@click.option(
    "--linkage",
    type=click.Choice(["single", "complete", "average", "ward"]),
    help="For hierarchical.  [default: ward]",
)
@click.option("--radius", type=click.FloatRange(0, min_open=True), help="For dbscan.  [default: from the data]")
@click.option(
    "--min-points",
    type=click.IntRange(2, MAX_MIN_POINTS),
    help="For dbscan: the rows within the radius that make a core point.  [default: from the data]",
)
@click.option("--no-scale", is_flag=True, help="Use the columns as they are, without standardising them.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where cells leave it open.")
@click.option("-o", "--output", type=FILE, help="Write the rows, each with its segment, to this CSV file.")
@click.option("--report", type=FILE, help="Write an HTML report with the plots to this file.")
def segment(
    path: Path,
    columns: str,
    method: str | None,
    no_scale: bool,
    decimal: str | None,
    output: Path | None,
    report: Path | None,
    **tuning: float | str | None,
) -> None:
    """Group the rows of a table of numbers into segments.

    TABLE is a CSV, TSV or Excel file. The segments are printed as JSON, the largest first.

    \b
    Example:
      newstree segment subscribers.csv --columns recency,frequency,spend \\
          -o segmented.csv --report segments.html
    """
    options: dict = {name: value for name, value in tuning.items() if value is not None}
    method = _method_for(method, options)
    names = [name.strip() for name in next(csv.reader([" ".join(columns.splitlines())], skipinitialspace=True))]
    if not names or not all(names):
        raise click.UsageError("--columns takes names with commas between them, such as recency,frequency,spend")
    _check_destinations(path, output, report)

    from ingest.numbers import find_columns, read_numbers
    from ingest.tables import read_table
    from topics.files import write_atomically
    from topics.segments import methods
    from topics.segments.summary import as_json, standardised, summarise
    from topics.spreadsheet import spreadsheet_csv

    table = read_table(path)
    try:
        places = find_columns(table, names)
        values = read_numbers(table, places, {"point": ".", "comma": ",", None: None}[decimal])
    except NewstreeError as error:
        sheet = f", sheet {table.sheet}" if table.sheet else ""
        raise NewstreeError(f"{path}{sheet}: {error}") from error
    if len(values) < 2:
        raise NewstreeError(f"{path}: segments need at least two rows")
    names = [table.header[place] for place in places]
    points = values if no_scale else standardised(values)
    by_method: dict = {"kmeans": methods.by_kmeans, "hierarchical": methods.by_hierarchy, "dbscan": methods.by_density}
    grouping = by_method[method](points, **options)
    summary = summarise(names, values, points, grouping.labels)

    if output:
        rows = ([*row, number or "noise"] for row, number in zip(table.rows, summary.numbers.tolist(), strict=True))
        header = [*table.header, _unused_name(table.header)]
        write_atomically(output, spreadsheet_csv(itertools.chain([header], rows), table.separator or ","))
    if report:
        from topics.segments.plots import plots
        from topics.segments.report import report_page

        drawn = plots(names, values, points, grouping, summary)
        page = report_page(summary, drawn, table=path.name, method=grouping.method, scaled=not no_scale)
        write_atomically(report, page)
    click.echo(json.dumps(as_json(summary, grouping), ensure_ascii=False, indent=2))
    found = len(summary.segments)
    click.echo(
        f"Rows: {len(values):,}. Segments by {grouping.method}: {found:,}."
        + (f" Noise: {summary.noise:,}." if grouping.density else "")
        + (f" Too few rows differ to make {options['k']}." if found < options.get("k", 0) else ""),
        err=True,
    )


def _method_for(named: str | None, options: dict) -> str:
    if not math.isfinite(options.get("radius", 0)):
        raise click.UsageError("--radius must be a finite number")
    for method, takes in METHOD_OPTIONS.items():
        if named in (None, method) and options.keys() <= takes:
            return method
    raise click.UsageError(
        "These options do not go together: kmeans takes --k, hierarchical takes --k and --linkage, "
        "and dbscan takes --radius and --min-points."
    )


def _check_destinations(path: Path, output: Path | None, report: Path | None) -> None:
    files = [file.resolve() for file in (path, output, report) if file]
    if len(set(files)) < len(files):
        raise click.UsageError("TABLE, --output and --report must be different files")
    if output and output.suffix.lower() in (".xlsx", ".xls", ".json"):
        raise click.UsageError(f"--output writes CSV: name it {output.with_suffix('.csv')}")


def _unused_name(header: list[str]) -> str:
    taken = {name.casefold() for name in header}
    names = itertools.chain(["segment"], (f"segment_{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)
