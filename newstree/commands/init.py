from pathlib import Path

import click

from topics.errors import NewstreeError


@click.command()
@click.pass_context
def init(ctx: click.Context) -> None:
    """Write a starting config.yaml, with every setting explained.

    Example: newstree init
    """
    from topics.config import Environment

    path = ctx.obj or Environment().config or Path("config.yaml")
    try:
        with path.open("xb") as file:
            file.write((Path(__file__).parents[1] / "config.yaml").read_bytes())
    except FileExistsError:
        raise NewstreeError(f"{path} is already there, and is left as it is") from None
    click.echo(f"Wrote {path}. List your sources in it, then run `newstree ingest`.", err=True)
