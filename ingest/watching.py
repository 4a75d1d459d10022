"""The record by which `newstree status` tells how each source is doing."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from ingest.reading import Reading
from topics.store import runs


@dataclass
class _Folder:
    quiet_after_hours: float | None
    read: int = 0
    added: int = 0
    rejected: int = 0
    error: str | None = None


class Watch:
    """Records the sources of one run. A file in a folder brings its news once, so it is the folder that goes quiet."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self._folders: dict[str, _Folder] = {}

    def record(self, connection: sa.Connection, reading: Reading, added: int) -> None:
        values: dict[str, object] = {"error": reading.error, "read": reading.read, "rejected": len(reading.rejects)}
        values["quiet_after_hours"] = None if reading.folder else reading.quiet_after_hours
        if not reading.error:
            values |= {"last_success": self._now, "stamps": reading.stamps, "format": reading.format}
        runs.record_source(connection, reading.location, self._now, added=added, **values)
        rejects = [(reject.where, reject.cause, reject.raw) for reject in reading.rejects]
        runs.record_rejects(connection, reading.location, self._now, rejects)
        if reading.folder:
            folder = self._folders.setdefault(reading.folder, _Folder(reading.quiet_after_hours))
            folder.read += reading.read
            folder.added += added
            folder.rejected += len(reading.rejects)
            folder.error = folder.error or (reading.error and f"{reading.location}: {reading.error}")

    def record_folders(self, connection: sa.Connection) -> None:
        for location, folder in self._folders.items():
            values: dict[str, Any] = vars(folder) | ({} if folder.error else {"last_success": self._now})
            runs.record_source(connection, location, self._now, format="folder", **values)
