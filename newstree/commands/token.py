import click

from newstree.options import configured, opened_database


@click.group()
def token() -> None:
    """Give programs read-only access to the API.

    Example: newstree token add cms
    """


@token.command()
@click.argument("name")
@click.pass_context
def add(ctx: click.Context, name: str) -> None:
    """Make a token and print it, this once.

    Example: newstree token add cms
    """
    from topics.store import tokens

    with opened_database(ctx, configured(ctx.obj), create=True).write() as connection:
        secret = tokens.add(connection, name)
    click.echo(secret)
    click.echo("Send it as `Authorization: Bearer TOKEN`. It cannot be shown again.", err=True)


@token.command("list")
@click.pass_context
def list_(ctx: click.Context) -> None:
    """List the tokens' names, and when each was made.

    Example: newstree token list
    """
    from topics.store import tokens

    with opened_database(ctx, configured(ctx.obj)).read() as connection:
        for name, made in tokens.listed(connection).items():
            click.echo(f"{name}\t{made.isoformat(timespec='seconds')}")


@token.command()
@click.argument("name")
@click.pass_context
def remove(ctx: click.Context, name: str) -> None:
    """Revoke a token at once.

    Example: newstree token remove cms
    """
    from topics.store import tokens

    with opened_database(ctx, configured(ctx.obj)).write() as connection:
        tokens.remove(connection, name)
