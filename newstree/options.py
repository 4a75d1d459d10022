"""Options that several commands share."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topics.errors import NewstreeError

if TYPE_CHECKING:
    from topics.config import Config, Source
    from topics.cut import Cut
    from topics.store.database import Database

Command = Callable[..., Any]
DAY = click.DateTime(["%Y-%m-%d"])


def _all(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


cut_options = _all(
    click.option("--height", type=float, help="Cut at this height: 0.5 gives stories, 0.9 desks."),
    click.option("--topics", type=int, help="Cut into this many topics."),
    click.option("--kmeans", type=int, help="Split into this many groups by K-means, not by the tree."),
    click.option("--keep-noise", is_flag=True, help="Leave standalone articles and filler in their branches."),
)
method_options = _all(
    click.option("--method", type=click.Choice(["hybrid", "sentence", "tfidf"]), help="How articles are compared."),
    click.option("--model", help="A sentence-transformers name or folder."),
    click.option(
        "--linkage", type=click.Choice(["news", "average", "single", "complete", "ward"]), help="How branches merge."
    ),
)


def chosen_cut(height: float | None, topics: int | None, kmeans: int | None, keep_noise: bool) -> "Cut | None":
    """None if no option was given."""
    from topics.cut import Cut

    try:
        cut = Cut(height=height, topics=topics, kmeans=kmeans, keep_noise=keep_noise)
    except NewstreeError as error:
        raise click.UsageError(str(error)) from error
    return None if cut == Cut() else cut


def configured(path: Path | None, **overrides: str | None) -> "Config":
    from topics.config import load_config

    return load_config(path).model_copy(update={key: value for key, value in overrides.items() if value})


def opened_database(ctx: click.Context, config: "Config", *, create: bool = False) -> "Database":
    """The configured database, which is closed when the command ends."""
    from topics.store.database import Database

    database = Database(config.database, create=create)
    ctx.call_on_close(database.close)
    return database


def chosen_sources(locations: Sequence[str], config: "Config") -> "list[Source]":
    """The named sources, with their settings if config.yaml has any; or, if none is named, all that it lists."""
    if not all(locations) or not (locations or config.sources):
        raise click.UsageError("name a file, folder or URL, or list `sources` in config.yaml")
    return [_source_at(place, config.sources) for place in locations] or config.sources


def _source_at(place: str, listed: "Sequence[Source]") -> "Source":
    """A path has the settings of the closest listed file, folder or pattern that covers it, however it is spelt."""
    from topics.config import Source

    if same := [source for source in listed if source.location == place]:
        return same[0]
    paths = {_whole(source.location): source for source in listed if "://" not in source.location}
    covering = Source(location=place)
    if place != "-" and "://" not in place:
        path = Path(_whole(place))
        if str(path) in paths:
            return paths[str(path)]
        matching = (paths[own] for around in (path, *path.parents) for own in paths if _covers(own, around))
        covering = next(matching, covering)
    # What is named once on the command line is not expected to keep bringing news.
    return covering.model_copy(update={"location": place, "quiet_after_hours": None})


def _whole(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))  # noqa: PTH111 - pathlib raises on an unknown ~name


def _covers(listed: str, path: Path) -> bool:
    return listed == str(path) or path.match(listed)
