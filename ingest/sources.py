"""From the sources that a user names to one Reading for each file or feed."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from ingest.addresses import Secrets, expanded, is_web, shown
from ingest.arrival import Stamps, digest, failed, read_bytes, settings_stamp, unchanged, without_secrets
from ingest.content import read_file, read_up_to
from ingest.intake import Intake
from ingest.limits import UnreadableError
from ingest.reading import Reading
from topics.config import Config, Source

if TYPE_CHECKING:
    from ingest.web import Web

_MEDIA = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg", ".tif", ".tiff", ".mp3", ".wav", ".mp4", ".mov")
_UNFINISHED = (".tmp", ".part", ".partial", ".filepart", ".crdownload", "~")


def read_sources(sources: Sequence[Source], config: Config, stamps: Stamps = MappingProxyType({})) -> Iterator[Reading]:
    """One Reading for each file, feed or standard input (`-`), in the order given. Bad input never raises.

    `stamps` holds, by Reading.location, the stamps of the last Reading that was stored. Feeds are fetched together.
    """
    with ExitStack() as stack:
        run = _Run(config, stamps, stack)
        for source, readings in [(source, run.begin(source)) for source in sources]:
            for reading in readings:
                yield without_secrets(reading, source)


class _Run:
    def __init__(self, config: Config, stamps: Stamps, stack: ExitStack) -> None:
        self._config = config
        self._stamps = stamps
        self._stack = stack

    @cached_property
    def _web(self) -> "Web":
        from ingest.web import open_web

        return self._stack.enter_context(open_web(self._config, self._stamps))

    def begin(self, source: Source) -> Iterable[Reading]:
        """A fetch starts at once; files are read as their turn comes."""
        location = _storable(shown(source.location))
        try:
            target = expanded(source.location)
            if is_web(target.strip()):
                return _results([self._web.start(target.strip(), location, source)])
            if target == "-":
                return self._file(None, location, source)
            if "://" in target:
                raise UnreadableError("only http:// and https:// addresses are fetched; name a file by its path")
            path = Path(target).expanduser()
            if path.is_dir():
                return self._folder(path, _files_in(path), location, source)
            if not path.exists() and any(mark in target for mark in "*?"):
                matches = map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
                return self._folder(None, filter(Path.is_file, matches), location, source)
            return self._file(path, location, source)
        except Exception as error:
            return [failed(location, source, error)]

    def _folder(self, folder: Path | None, paths: Iterable[Path], location: str, source: Source) -> Iterator[Reading]:
        empty = True
        for path in paths:
            empty = False
            place = _storable(
                str(Path(location, path.relative_to(folder)) if folder else Secrets(source).hidden(str(path)))
            )
            if path.suffix.lower() in _MEDIA:
                yield Reading(place, "picture", skipped=1, quiet_after_hours=source.quiet_after_hours, folder=location)
            else:
                for reading in self._file(path, place, source):  # the feeds of a list stay sources of their own
                    yield replace(reading, folder=location) if reading.location == place else reading
        if empty and folder and source in self._config.sources:  # a swept drop folder has only gone quiet
            yield Reading(location, "folder", quiet_after_hours=source.quiet_after_hours)
        elif empty:
            yield failed(location, source, UnreadableError("the folder has no files" if folder else "no file matches"))

    def _file(self, path: Path | None, location: str, source: Source) -> Iterator[Reading]:
        try:
            data = read_file(path) if path else read_up_to(sys.stdin.buffer)
            stamps = {"digest": digest(data), "settings": settings_stamp(source, self._config)}
            last = self._stamps.get(location, {})
            intake = Intake(location, source, self._config)
            if stamps.items() <= last.items():
                reading = unchanged(location, source, last)
            else:
                reading = read_bytes(data, path.name if path else "", intake)
                reading.stamps = stamps | {"format": reading.format}
                if source.full_text:
                    self._web.complete(reading, source)
            del data
        except Exception as error:
            yield failed(location, source, error)
            return
        if intake.feeds:
            # A list's name is no outlet, and its headers were not meant for every server on it.
            member = source.model_copy(update={"name": None, "headers": {}})
            yield from _results([self._web.start(feed, shown(feed), member, listed=True) for feed in intake.feeds])
        else:
            yield reading


def _results(fetches: list[Future[list[Reading]]]) -> Iterator[Reading]:
    for fetch in fetches:
        yield from fetch.result()


def _files_in(folder: Path) -> Iterator[Path]:
    """Passes over hidden files, those still being written, and what a browser saves beside a page.

    A folder that cannot be listed is given as if it were a file, so that opening it reports why.
    """
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for path in paths:
        if path.name.startswith((".", "~$")) or path.name.lower() in ("thumbs.db", "desktop.ini"):
            continue
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where permission is denied
            page = path.name.removesuffix("_files")
            if not path.is_symlink() and not (page != path.name and any(folder.glob(f"{glob.escape(page)}.htm*"))):
                yield from _files_in(path)
        elif not path.name.lower().endswith(_UNFINISHED) and (os.path.isfile(path) or not os.path.exists(path)):  # noqa: PTH110, PTH113
            yield path


def _storable(location: str) -> str:
    """A file name need not be valid UTF-8."""
    return location.encode(errors="backslashreplace").decode().replace("\0", "")
