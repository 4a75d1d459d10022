"""What a run came to, in one line and one exit status."""

from dataclasses import dataclass, field

from ingest.reading import Reading

SHOWN_REJECTS = 10
EXIT_STATUS = {"done": 0, "failed": 1, "partial": 3}


@dataclass
class Tally:
    """A `dry` run never looks at the store, so it cannot say what is new."""

    dry: bool = False
    read: int = 0
    added: int = 0
    revised: int = 0
    undated: int = 0
    skipped: int = 0
    rejected: int = 0
    unchanged: int = 0
    failed: int = 0
    usable: int = 0
    embedded: int = 0
    built: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def count(self, reading: Reading) -> None:
        self.read += reading.read
        self.undated += sum(not article.published_at and not article.withdrawn for article in reading.articles)
        self.skipped += reading.skipped
        self.rejected += len(reading.rejects)
        self.unchanged += reading.unchanged
        self.failed += bool(reading.error)
        self.usable += bool(reading.read) or not (reading.error or reading.rejects)
        self.problems += [f"{reading.location}: {reading.error}"] if reading.error else []
        self.problems += [f"{reading.location}, {r.where}: {r.cause}" for r in reading.rejects[:SHOWN_REJECTS]]
        if len(reading.rejects) > SHOWN_REJECTS:
            self.problems.append(f"{reading.location}: {len(reading.rejects) - SHOWN_REJECTS:,} more rows rejected")

    @property
    def outcome(self) -> str:
        if not self.problems:
            return "done"
        return "partial" if self.usable or self.built else "failed"

    def __str__(self) -> str:
        counts = {
            "updated": self.revised,
            "undated": self.undated,
            "skipped": self.skipped,
            "rejected": self.rejected,
            f"source{'s' * (self.unchanged > 1)} unchanged": self.unchanged,
            f"source{'s' * (self.failed > 1)} failed": self.failed,
            "embedded": self.embedded,
        }
        parts = []
        if self.usable or self.problems:
            parts.append(f"{self.read:,} read" if self.dry else f"{self.read:,} read, {self.added:,} new")
        parts += [f"{count:,} {what}" for what, count in counts.items() if count]
        built = ", ".join(self.built) if len(self.built) < 5 else f"{len(self.built)} spans from {self.built[0]}"
        return "; ".join(filter(None, [", ".join(parts), built and f"built {built}"])) or "nothing to do"
