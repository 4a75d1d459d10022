"""The `newstree` command."""

import gc
import importlib
import pkgutil
from pathlib import Path
from typing import Any

import click

from newstree import commands
from topics.errors import NewstreeError


class Commands(click.Group):
    """Each module of `newstree.commands` is the command of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone
        except (NewstreeError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.option("--config", type=click.Path(path_type=Path), help="Settings file.  [default: ./config.yaml, if there]")
@click.version_option(package_name="newstree")
@click.pass_context
def main(ctx: click.Context, config: Path | None) -> None:
    """Cluster a day's news into a tree of topics, explore it, and hand it to the CMS."""
    ctx.obj = config
    gc.set_threshold(50_000)  # a day's articles are many long-lived objects, and looking them over finds nothing
