from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from newstree.options import chosen_cut, configured, cut_options, opened_database
from topics.errors import NotFoundError


@click.command()
@click.option("--day", metavar="YYYY-MM-DD", help="A stored day, or last24.  [default: the latest]")
@cut_options
@click.option(
    "--format", "form", type=click.Choice(["json", "ninjs", "ninjs-1.6", "csv"]), default="json", show_default=True
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.pass_context
def export(ctx: click.Context, /, day: str | None, form: str, output: Path | None, **cut: Any) -> None:
    """Give a day's topics. With no cut: the published edition, or else the suggested cut.

    Example: newstree export --day 2025-03-05 --topics 10 -o topics.json
    """
    from topics.export import export
    from topics.files import write_atomically
    from topics.formats import FORMATS
    from topics.store.days import Days
    from topics.store.public import latest_public

    chosen, config = chosen_cut(**cut), configured(ctx.obj)
    days = Days(opened_database(ctx, config), config)
    with suppress(NotFoundError):  # with nothing to show on any day, `latest` says why
        day = day or latest_public(days)
    topics = days.open(day or days.latest(), published=chosen is None).cut(chosen)
    data = FORMATS[form].write(export(topics), datetime.now(UTC))
    if output and str(output) != "-":
        write_atomically(output, data)
    else:
        click.echo(data, nl=False)
