"""A span's tree with all that a cut needs, as ingest stores it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
import orjson

from topics.clustering.tree import branches

FORMAT = 1
LAST_24_HOURS = "last24"


class Kind(IntEnum):
    NEWS = 0
    STANDALONE = 1
    FILLER = 2


@dataclass(frozen=True, eq=False)
class Geometry:
    """Where the leaves lie. Only K-means and the diagnostics need it, so it is loaded apart from the build.

    `points` (leaves, d) are centred embeddings times 127, with d = 0 for `tfidf`. `neighbours` and `distances`
    (leaves, k) list each leaf's nearest other leaves, nearest first.
    """

    points: np.ndarray
    neighbours: np.ndarray
    distances: np.ndarray


@dataclass(frozen=True, eq=False)
class Build:
    """One row for each article, in the tree's order from left to right.

    The copies of one text share a `leaf` and stand together, earliest first, with gaps of 0. Times are Unix seconds,
    NaN when unknown. `terms` (rows, t) index `vocabulary`, padded with -1. `fitness` says how well a row's `headline`
    would serve as a label.
    """

    settings: dict[str, Any]
    suggested: float
    radius: float
    gaps: np.ndarray
    leaf: np.ndarray
    kind: np.ndarray
    reason: list[str]
    uid: list[str]
    id: list[str]
    title: list[str]
    headline: list[str]
    url: list[str | None]
    source: list[str]
    language: list[str]
    section: list[str | None]
    story: list[str]
    published: np.ndarray
    first_seen: np.ndarray
    fitness: np.ndarray
    terms: np.ndarray
    vocabulary: list[str]

    def __len__(self) -> int:
        return len(self.uid)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {uid: row for row, uid in enumerate(self.uid)}

    def rows(self, uids: list[str]) -> np.ndarray:
        """The rows of those of the articles that are in this build."""
        return np.array([self.row_of[uid] for uid in uids if uid in self.row_of], np.int64)

    @cached_property
    def outlet(self) -> np.ndarray:
        """A number for each row's source."""
        return numbered([source.casefold() for source in self.source])

    @cached_property
    def story_number(self) -> np.ndarray:
        return numbered(self.story)

    @cached_property
    def suggested_branch(self) -> np.ndarray:
        """The number of each row's branch at the suggested cut."""
        return branches(self.gaps > self.suggested)

    @cached_property
    def is_phrase(self) -> np.ndarray:
        """Whether each term of the vocabulary has more than one word."""
        return np.array([" " in term or (len(term) > 2 and term[0] > "\u3400") for term in self.vocabulary], bool)

    @cached_property
    def seniority(self) -> np.ndarray:
        """Each row's place by arrival, which later articles cannot change."""
        return np.argsort(np.lexsort((np.array(self.uid), self.published, self.first_seen)))


LoadGeometry = Callable[[], Geometry]


def numbered(values: list[str]) -> np.ndarray:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)


def pack(record: Any) -> bytes:
    """A dataclass as a NumPy archive: each array under its own name, and the other fields as JSON under `json`."""
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    arrays: dict[str, Any] = {name: values.pop(name) for name in list(values) if isinstance(values[name], np.ndarray)}
    packed = io.BytesIO()
    np.savez(packed, json=np.frombuffer(orjson.dumps(values), np.uint8), **arrays)
    return packed.getvalue()


def unpack(packed: bytes) -> dict[str, Any]:
    values = dict(np.load(io.BytesIO(packed)))
    return orjson.loads(values.pop("json").data) | values
