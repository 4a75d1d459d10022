from typing import Any

import click

from newstree.options import chosen_cut, chosen_sources, configured, cut_options, method_options
from newstree.terminal import progress_bars, report


@click.command()
@click.argument("paths", nargs=-1, required=True)
@cut_options
@method_options
@click.pass_context
def cluster(
    ctx: click.Context,
    /,
    paths: tuple[str, ...],
    method: str | None,
    model: str | None,
    linkage: str | None,
    **cut: Any,
) -> None:
    """Cluster files or feeds as one batch, with no database, and print the topics as JSON.

    Example: newstree cluster today.jsonl --topics 12
    """
    import orjson

    from ingest.batch import read_batch
    from topics.batch import cluster_batch
    from topics.export import export

    chosen = chosen_cut(**cut)
    config = configured(ctx.obj, method=method, model=model, linkage=linkage)
    with progress_bars() as progress:
        filed, tally = read_batch(chosen_sources(paths, config), config)
        day = cluster_batch(filed, config, progress) if filed or not tally.problems else None
    if day:
        click.echo(orjson.dumps(export(day.cut(chosen))))
    ctx.exit(report(tally) if day else report(tally) and 1)
