from pathlib import Path
from typing import Any

import click

from newstree.options import chosen_cut, configured, cut_options


@click.command()
@click.option("--day", metavar="YYYY-MM-DD", help="A stored day, or last24.  [default: the latest]")
@cut_options
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.pass_context
def export(ctx: click.Context, /, day: str | None, output: Path | None, **cut: Any) -> None:
    """Give a day's topics. With no cut: the published edition, or else the suggested cut.

    Example: newstree export --day 2025-03-05 --topics 10 -o topics.json
    """
    import orjson

    from topics.export import export
    from topics.files import write_atomically
    from topics.store.database import Database
    from topics.store.days import Days

    chosen, config = chosen_cut(**cut), configured(ctx.obj)
    days = Days(Database(config.database, create=False), config)
    ctx.call_on_close(days.database.close)
    data = orjson.dumps(export(days.open(day or days.latest(), published=chosen is None).cut(chosen))) + b"\n"
    if output:
        write_atomically(output, data)
    else:
        click.echo(data, nl=False)
