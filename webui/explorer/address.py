"""The address of a view: its day, cut, filters and selection."""

from collections.abc import Callable, Mapping
from typing import TypeVar
from urllib.parse import urlencode

from topics.branching import MOST_BRANCHES
from topics.cut import Cut
from topics.errors import NewstreeError

CUT = ("cut", "height", "topics", "kmeans", "noise", "branches")
FILTERS = ("q", "source", "section", "language", "since", "until")
KEYS = ("day", "edition", *CUT, *FILTERS, "show", "page", "zoom", "topic", "whole")
T = TypeVar("T")


class Address:
    """Immutable. A key that is not set reads as the empty string."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = {key: str(values[key]) for key in KEYS if values.get(key) not in (None, "")}

    def __getitem__(self, key: str) -> str:
        if key not in KEYS:
            raise KeyError(key)
        return self._values.get(key, "")

    def __str__(self) -> str:
        return "?" + urlencode(self._values, safe=",:")

    def but(self, **changes: object) -> "Address":
        return Address(self._values | changes)

    def only(self, *keys: str) -> "Address":
        return Address({key: self[key] for key in keys})

    @property
    def of_cut(self) -> "Address":
        return self.only("day", "edition", *CUT)

    @property
    def unfiltered(self) -> "Address":
        return self.but(**dict.fromkeys(FILTERS), page=None)

    def on(self, span: str) -> "Address":
        """The same cut and filters on another day."""
        return self.only("height", "topics", "kmeans", "noise", "show", *FILTERS).but(day=span)

    def read(self, key: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(self[key]) if self[key] else None
        except ValueError:
            raise NewstreeError(f"the address has {key}={self[key][:60]}, which cannot be read") from None

    def chosen_cut(self) -> Cut | None:
        """None if the address leaves the cut open."""
        if not any(self[key] for key in CUT):
            return None
        return Cut(
            height=self.read("height", float),
            topics=self.read("topics", int),
            kmeans=self.read("kmeans", int),
            keep_noise=bool(self["noise"]),
            branches=self.read("branches", _branches) or (),
        )

    def at(self, cut: Cut) -> "Address":
        """The working copy at this cut."""
        return self.but(
            edition=None,
            cut="suggested" if cut == Cut() else None,
            height=cut.height,
            topics=cut.topics,
            kmeans=cut.kmeans,
            noise=1 if cut.keep_noise else None,
            branches=",".join(f"{one}:{other}:{height}" for one, other, height in cut.branches),
        )


def _branches(text: str) -> tuple[tuple[str, str, float], ...]:
    branches = [branch.split(":") for branch in text.split(",")]
    if len(branches) > MOST_BRANCHES:
        raise NewstreeError(f"at most {MOST_BRANCHES} branches can have a cut of their own")
    return tuple((one, other, float(height)) for one, other, height in branches)
