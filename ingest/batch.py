"""Read sources into one batch, with no database."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ingest.identity import Register
from ingest.sources import read_sources
from ingest.tally import Tally
from topics.article import Filed
from topics.config import Config, Source


def read_batch(sources: Sequence[Source], config: Config) -> tuple[list[Filed], Tally]:
    register, tally = Register(datetime.now(UTC)), Tally()
    for reading in read_sources(sources, config):
        tally.count(reading)
        register.admit(reading.articles)
    tally.added = len(register.added)
    return list(register.filed.values()), tally
