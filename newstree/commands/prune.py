from datetime import datetime, timedelta

import click

from newstree.options import DAY, configured, opened_database


@click.command()
@click.option("--keep-days", type=click.IntRange(2, 36500), help="Keep this many days, counting back from today.")
@click.option("--before", type=DAY, help="Delete the days before this one.")
@click.option("--dry-run", is_flag=True, help="Say what would go, and delete nothing.")
@click.pass_context
def prune(ctx: click.Context, keep_days: int | None, before: datetime | None, dry_run: bool) -> None:
    """Delete old days for good, with their articles, vectors, editions and editors' changes.

    Example: newstree prune --keep-days 400
    """
    from topics.store import upkeep
    from topics.store.turns import turn

    if (keep_days is None) == (before is None):
        raise click.UsageError("give one of --keep-days and --before")
    config = configured(ctx.obj)
    today = datetime.now(config.timezone).date()
    first_kept = before.date() if before else today - timedelta((keep_days or 0) - 1)
    if first_kept >= today:
        raise click.UsageError("yesterday and today are always kept: the last 24 hours need them")
    database = opened_database(ctx, config)
    with turn(database, "ingest"):
        with database.read() as connection:
            days, articles = upkeep.count_before(connection, first_kept.isoformat())
        if not dry_run:
            upkeep.prune(database, first_kept.isoformat())
    verb = "Would delete" if dry_run else "Deleted"
    click.echo(f"{verb} {days:,} day{'s' * (days != 1)} before {first_kept}, with {articles:,} articles", err=True)
