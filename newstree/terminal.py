"""What commands show besides their result: progress, problems and the summary, all on standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from topics.progress import Progress, quietly

if TYPE_CHECKING:
    from ingest.tally import Tally


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal, and nothing under cron."""
    if not sys.stderr.isatty():
        yield quietly
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bars:
        bars.add_task("Working", total=None)
        tasks: dict[str, rich.progress.TaskID] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield show


def inert(text: str) -> str:
    """Text from a source, less the control characters with which it could drive a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def report(tally: "Tally") -> int:
    """Print a run's problems and summary, and give its exit status."""
    from ingest.tally import EXIT_STATUS

    for line in (*tally.problems, str(tally)):
        click.echo(inert(line), err=True)
    return EXIT_STATUS[tally.outcome]
