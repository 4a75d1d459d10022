"""One day's diagnostics. Each slow figure is worked out once, when it is first asked for."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from topics.build import Kind
from topics.clustering.kmeans import Elbow, elbow
from topics.cut import Cut
from topics.day import Day
from topics.diagnostics.layout import lay_out
from topics.diagnostics.noise import Trial, k_distances, try_settings
from topics.diagnostics.silhouette import silhouettes
from topics.diagnostics.texts import shown_texts
from topics.errors import NewstreeError, NotFoundError

MAX_K = 16
MAPPED = 2000
LABELLED_ROWS = 3000
T = TypeVar("T")


@dataclass(frozen=True)
class Group:
    label: str
    keywords: list[str]
    size: int


@dataclass(frozen=True, eq=False)
class Fit:
    """How well a method's groups hold together. `share` is the part of the day's articles that is in a group."""

    groups: int
    share: float
    silhouettes: np.ndarray


class Diagnosis:
    """Safe to share between threads. Arrays are by text, as `texts` lists them."""

    def __init__(self, day: Day) -> None:
        if not day.shown.any():
            raise NotFoundError(f"there are no articles to show for {day.span}")
        self.day, self.state, self.texts = day, state_of(day), shown_texts(day)
        self.is_filler = day.kind[self.texts.row] == Kind.FILLER
        self.stored = try_settings(self.texts.density, day.build.radius, day.build.settings["noise"]["min_points"])
        self.mapped = np.sort(np.random.default_rng(0).permutation(len(self.texts))[:MAPPED])
        self._known: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def places(self) -> np.ndarray:
        """Where each of the `mapped` texts lies."""
        return self._once("places", lambda: lay_out(self.day.points[self.texts.leaf[self.mapped]]))

    def elbow(self) -> Elbow | None:
        """Over the texts that a K-means cut divides, which are those that are not noise. None if there are none."""
        news = self.texts.leaf[self.day.kind[self.texts.row] == Kind.NEWS]
        return self._once("elbow", lambda: elbow(self.day.points[news], MAX_K) if len(news) else None)

    def kmeans(self, k: int) -> tuple[np.ndarray, list[Group]]:
        """Each text's group, negative for noise, and the groups: the same as the explorer's and the export's."""
        if not 1 <= k <= MAX_K:
            raise NewstreeError(f"K is 1 to {MAX_K} here, not {k}")

        def work() -> tuple[np.ndarray, list[Group]]:
            topics = self.day.cut(Cut(kmeans=k))
            groups = [Group(topic.label, topic.keywords, len(topic.rows)) for topic in topics.page()]
            return topics.rank[self.texts.row], groups

        return self._once(("kmeans", k), work)

    def trial(self, radius: float | None, min_points: int | None) -> Trial:
        """DBSCAN with these settings, or with the stored one in place of None."""
        radius = self.stored.radius if radius is None else radius
        return try_settings(self.texts.density, radius, self.stored.min_points if min_points is None else min_points)

    def k_distances(self, min_points: int) -> tuple[np.ndarray, np.ndarray]:
        return self._once(("distances", min_points), lambda: k_distances(self.texts.density, min_points))

    def largest(self, trial: Trial, count: int) -> list[Group]:
        """DBSCAN's largest clusters, each named from an even sample of its texts."""
        sizes = trial.sizes[:count].tolist()
        members = [self.texts.row[trial.cluster == number] for number in range(len(sizes))]
        labels = self.day.labeller.label([rows[:: -(-len(rows) // LABELLED_ROWS)] for rows in members])
        return [Group(label.text, label.keywords, size) for label, size in zip(labels, sizes, strict=True)]

    def fits(self, k: int, trial: Trial) -> dict[str, Fit]:
        """The tree at its suggested cut beside DBSCAN, and the tree in k topics beside K-means."""

        def of_cut(cut: Cut) -> Fit:
            return self._once(cut, lambda: self._fit(self.day.cut(cut).rank[self.texts.row]))

        return {
            "stories": of_cut(Cut()),
            "dbscan": self._fit(trial.cluster),
            "kmeans": self._once(("fit", k), lambda: self._fit(self.kmeans(k)[0])),
            "desks": of_cut(Cut(topics=k)),
        }

    def _fit(self, group: np.ndarray) -> Fit:
        by_leaf = np.full(len(self.day.points), -1)
        by_leaf[self.texts.leaf] = group
        share = np.average(group >= 0, weights=self.texts.density.weights)
        return Fit(len(np.unique(group[group >= 0])), float(share), silhouettes(self.day.points, by_leaf))

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._known:
                self._known[key] = work()
            return self._known[key]


class Diagnoses:
    """Keeps the last few, for as long as their build, changes and withheld articles stay the same."""

    KEPT = 3

    def __init__(self) -> None:
        self._kept: dict[int, Diagnosis] = {}
        self._lock = threading.Lock()

    def of(self, day: Day) -> Diagnosis:
        with self._lock:
            key = state_of(day)
            self._kept[key] = found = self._kept.pop(key, None) or Diagnosis(day)
            if len(self._kept) > self.KEPT:
                del self._kept[next(iter(self._kept))]
            return found


def state_of(day: Day) -> int:
    return hash((day.build_id, day.shown.tobytes(), tuple(edit.id for edit in day.edits)))
