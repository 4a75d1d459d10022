from pathlib import Path

import click

from newstree.options import configured, opened_database


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_context
def backup(ctx: click.Context, file: Path) -> None:
    """Copy the whole store to FILE, safely while it is in use.

    From SQLite the copy is a database of its own; from PostgreSQL it is an archive for pg_restore.

    Example: newstree backup newstree-backup.db
    """
    from topics.store import upkeep

    database = opened_database(ctx, configured(ctx.obj))
    upkeep.backup(database, file)
    click.echo(f"Wrote {file}, {file.stat().st_size:,} bytes", err=True)
