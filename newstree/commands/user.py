import sys

import click

from newstree.options import configured, opened_database


@click.group()
def user() -> None:
    """Say who may sign in. Once there is a user, every page and API route needs sign-in.

    Example: newstree user add NAME --role viewer
    """


@user.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["editor", "viewer"]), help="A viewer only reads.  [default: editor]")
@click.option("--replace", is_flag=True, help="Give an existing user a new password or role, and end their sessions.")
@click.pass_context
def add(ctx: click.Context, name: str, role: str | None, replace: bool) -> None:
    """Add a user. The password is asked for, or read from the first line of standard input.

    Example: newstree user add NAME --role viewer < password.txt
    """
    from topics.store import users

    database = opened_database(ctx, configured(ctx.obj), create=not replace)
    if sys.stdin.isatty():
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline(users.LONGEST_PASSWORD + 2).rstrip("\r\n")
    password_hash = users.hashed(password)
    with database.write() as connection:
        if replace:
            old = users.remove(connection, name)
            name, role = old.name, role or old.role
        users.add(connection, added := users.User(name, role or "editor", password_hash))
    click.echo(f"{added.name} may now sign in as {added.role}.", err=True)


@user.command("list")
@click.pass_context
def list_users(ctx: click.Context) -> None:
    """Print each user's name and role.

    Example: newstree user list
    """
    from topics.store import users

    with opened_database(ctx, configured(ctx.obj)).read() as connection:
        for one in users.listed(connection):
            click.echo(f"{one.name}\t{one.role}")


@user.command()
@click.argument("name")
@click.pass_context
def remove(ctx: click.Context, name: str) -> None:
    """Remove a user and end their sessions. Their changes stay, under their name.

    Example: newstree user remove NAME
    """
    from topics.store import users

    with opened_database(ctx, configured(ctx.obj)).write() as connection:
        removed = users.remove(connection, name)
    click.echo(f"{removed.name} is removed, and signed out everywhere.", err=True)
