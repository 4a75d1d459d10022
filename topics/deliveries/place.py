"""The configured places, and the ways in which sending to one fails."""

import hashlib
import os
from datetime import datetime
from urllib.parse import urlsplit

from topics.config import Config, Delivery
from topics.errors import NewstreeError


class RefusedError(NewstreeError):
    """This delivery did not arrive. Another one to the same place still may."""


class UnreachableError(RefusedError):
    """Nothing can be sent to this place for now, or before the time that it has named."""

    def __init__(self, cause: str, until: datetime | None = None) -> None:
        super().__init__(cause)
        self.until = until


def places(config: Config) -> dict[str, Delivery]:
    """By a digest of where and what. A place that is listed for both occasions is one that is served on ingest."""
    ordered = sorted(config.deliveries, key=lambda place: place.when == "ingest")
    return {_id(place): place for place in ordered}


def _id(place: Delivery) -> str:
    form = "" if place.kind == "wordpress" else place.format
    return hashlib.sha256(f"{place.kind}\n{place.to.rstrip('/')}\n{form}".encode()).hexdigest()[:16]


def name(place: Delivery) -> str:
    """Fit for a log or a page: all of an address but its host may be a secret."""
    return place.to if place.kind == "folder" else urlsplit(place.to).netloc.rpartition("@")[2]


def secret(place: Delivery) -> str:
    if found := os.environ.get(place.secret_env or "", "").strip():
        return found
    raise UnreachableError(f"the environment variable {place.secret_env} is not set")
