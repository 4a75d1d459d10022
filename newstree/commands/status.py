from datetime import datetime

import click

from newstree.options import configured, opened_database
from newstree.terminal import inert

STALE = {
    "never": "no ingest has ended yet",
    "failed": "the last ingest failed",
    "overdue": "the last ingest is older than stale_after_hours",
}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.option("--rejects", is_flag=True, help="Print every kept reject as JSON Lines, with its raw text, for repair.")
@click.pass_context
def status(ctx: click.Context, as_json: bool, rejects: bool) -> None:
    """Show the last runs, and how each source is doing.

    The exit status is 3 if the data is stale, or if a source is failing or has gone quiet.

    Example: newstree status
    """
    from dataclasses import asdict

    import orjson

    from topics.store import runs

    config = configured(ctx.obj)
    database = opened_database(ctx, config)
    with database.read() as connection:
        kept = runs.rejected(connection, None if rejects else 5)
        recent, stale = runs.recent(connection, 5), runs.staleness(connection, config)
        sources = sorted(runs.source_statuses(connection), key=lambda source: source.state == "ok")
    if rejects:
        click.echo(b"".join(orjson.dumps(reject) + b"\n" for reject in kept), nl=False)
        return

    def when(moment: datetime | None) -> str:
        return f"{moment.astimezone(config.timezone):%Y-%m-%d %H:%M}" if moment else "never"

    if as_json:
        rows = [{k: v for k, v in asdict(s).items() if k != "stamps"} | {"state": s.state} for s in sources]
        click.echo(orjson.dumps({"stale": stale, "runs": recent, "sources": rows}))
    else:
        lines = [f"Stale: {STALE[stale]}."] if stale else []
        lines += ["Runs", *(f"  {when(run.started_at)}  {run.outcome:<11} {run.summary}" for run in recent), "Sources"]
        for s in sources:
            counts = f"{s.read:,} read, {s.added:,} new, {s.rejected:,} rejected, {s.total:,} in all"
            lines.append(f"  {s.state:<8} {s.location}")
            lines.append(f"           last success {when(s.last_success)}, last new {when(s.last_new)}; {counts}")
            lines += [f"           {s.error}"] if s.error else []
        lines += ["Latest rejects (--rejects gives them all)"] if kept else []
        lines += [f"  {reject['location']}, {reject['place']}: {reject['cause']}" for reject in kept]
        click.echo("\n".join(map(inert, lines)))
    # A file that was named once, and failed once, is not waited for.
    ailing = any(s.state in ("failing", "quiet") and s.quiet_after_hours for s in sources)
    ctx.exit(3 if stale or ailing else 0)
