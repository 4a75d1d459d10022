from datetime import datetime

import click

from newstree.options import DAY, configured, method_options, opened_database
from newstree.terminal import progress_bars, report


@click.command()
@click.option("--day", type=DAY, help="Only this day.")
@click.option("--since", type=DAY, help="This day and all after it.")
@method_options
@click.pass_context
def rebuild(ctx: click.Context, /, day: datetime | None, since: datetime | None, **method: str | None) -> None:
    """Build stored days again, all by default, after a change of model or setting.

    Editors' changes, published editions and story ids stay.

    Example: newstree rebuild --since 2025-03-04
    """
    from ingest import job

    if day and since:
        raise click.UsageError("choose one of --day and --since")
    config = configured(ctx.obj, **method)
    database = opened_database(ctx, config)
    first, last = (day or since or datetime.min).date(), (day or datetime.max).date()
    with progress_bars() as progress:
        tally = job.rebuild(database, config, first.isoformat(), last.isoformat(), progress)
    ctx.exit(report(tally))
