"""The bytes that one source delivered, read unless they are those of the last run."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from ingest.addresses import Secrets
from ingest.content import Content
from ingest.intake import Intake
from ingest.limits import UnreadableError
from ingest.readers import read_content
from ingest.reading import Reading, Reject
from ingest.text import printable
from topics.config import Config, Source

Stamps = Mapping[str, Mapping[str, str]]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def settings_stamp(source: Source, config: Config) -> str:
    """Covers all that changes how the same bytes are read, so that a mended setting takes effect."""
    settings = source.model_dump(exclude={"quiet_after_hours"}), config.timezone, config.date_order
    return digest(ascii(settings).encode())


def to_read_again(stamps: Mapping[str, str]) -> dict[str, str]:
    """The stamps less those by which a source passes for unchanged. Its fetched pages and full texts stay known."""
    return {name: value for name, value in stamps.items() if name not in ("digest", "etag", "last-modified")}


def read_bytes(data: bytes, name: str, intake: Intake) -> Reading:
    read_content(Content(data, name), intake)
    return intake.finish()


def unchanged(location: str, source: Source, stamps: Mapping[str, str]) -> Reading:
    return Reading(
        location,
        stamps.get("format", ""),
        unchanged=True,
        stamps=dict(stamps),
        quiet_after_hours=source.quiet_after_hours,
    )


def failed(location: str, source: Source, error: Exception) -> Reading:
    return Reading(location, error=cause_of(error), quiet_after_hours=source.quiet_after_hours)


def cause_of(error: Exception) -> str:
    """A fault in a reader or its library must not cost the run its other sources, so it too becomes a message."""
    if isinstance(error, UnreadableError):
        return str(error)
    return f"it could not be read ({type(error).__name__}: {error})"


def without_secrets(reading: Reading, source: Source) -> Reading:
    """Servers quote a refused key back in their error messages."""
    if not reading.error and not reading.rejects:
        return reading
    hidden = Secrets(source).hidden
    rejects = [Reject(hidden(reject.where), hidden(reject.cause), hidden(reject.raw)) for reject in reading.rejects]
    return replace(reading, error=reading.error and printable(hidden(reading.error)), rejects=rejects)
