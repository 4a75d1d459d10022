import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from newstree.options import chosen_sources, configured, method_options, opened_database
from newstree.terminal import inert, progress_bars, report

if TYPE_CHECKING:
    from ingest.tally import Tally
    from topics.config import Config, Source
    from topics.store.database import Database

SHOWN_ARTICLES = 3


@click.command()
@click.argument("locations", nargs=-1, metavar="[PATH|URL]...")
@method_options
@click.option("--dry-run", is_flag=True, help="Show how each source would be read, and store nothing.")
@click.option(
    "--wait", type=click.FloatRange(0), default=600, show_default=True, help="Seconds to wait for another run."
)
@click.pass_context
def ingest(ctx: click.Context, /, locations: tuple[str, ...], dry_run: bool, wait: float, **method: str | None) -> None:
    """Store new articles and build the days that changed.

    With no argument it reads the sources in config.yaml; - is standard input. The exit status is 0 when done, 3 when
    some rows, sources or deliveries failed and the rest is stored, and 1 when nothing was usable.

    Example: newstree ingest wires/ https://news.example/feed.xml
    """
    from ingest import job

    if math.isnan(wait):
        raise click.UsageError("--wait must be a number of seconds")
    config = configured(ctx.obj, **method)
    sources = chosen_sources(locations, config)
    if dry_run:
        ctx.exit(report(_preview(sources, config)))
    database = opened_database(ctx, config, create=True)
    with _then_delivered(database, config) as undelivered:
        with progress_bars() as progress:
            tally = job.ingest(database, config, sources, progress=progress, wait=wait)
        status = report(tally)
    ctx.exit(status or (3 if undelivered else 0))


@contextmanager
def _then_delivered(database: "Database", config: "Config") -> Iterator[list[str]]:
    """Deliveries go out after a failed run too: it may have stored a withdrawal, and an embargo may have ended."""
    problems: list[str] = []
    if not config.deliveries:
        yield problems
        return
    from topics.deliveries import enrol, send_due
    from topics.store.days import Days

    enrol(days := Days(database, config))

    def send() -> None:
        problems.extend(send_due(days))
        for problem in problems:
            click.echo(inert(problem), err=True)

    try:
        yield problems
    except Exception:
        send()
        raise
    send()


def _preview(sources: "list[Source]", config: "Config") -> "Tally":
    from ingest.sources import read_sources
    from ingest.tally import Tally

    tally = Tally(dry=True)
    for reading in read_sources(sources, config):
        tally.count(reading)
        if reading.error:
            continue
        lines = [f"{reading.location}: {reading.format}, {len(reading.articles):,} articles"]
        lines += [f"  {field} from {column}" for field, column in reading.columns.items()]
        for article in reading.articles[:SHOWN_ARTICLES]:
            when = article.published_at.astimezone(config.timezone).isoformat() if article.published_at else "undated"
            lines += [f"  {when} | {article.source} | {article.title}", f"    {article.body[:100]}"]
        click.echo("\n".join(map(inert, lines)))
    return tally
