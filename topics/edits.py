"""Editors' changes: a log over article uids, replayed after any cut."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import numpy as np

from topics.build import Build, Kind

Action = Literal["rename", "merge", "split", "move", "pin", "unpin", "hide", "filler", "rescue", "undo"]


@dataclass(frozen=True, kw_only=True)
class Edit:
    """`uids` are the articles acted on: a whole topic's for rename and pin, those of all the topics for merge.

    A move takes them to the topic of the articles in `to`. A split makes them a topic of their own. A `partial`
    hide left some of the story in view. `seen_until` is set when an ingest had articles that the editor could not see.
    """

    id: int = 0
    action: Action
    uids: list[str] = field(default_factory=list)
    to: list[str] = field(default_factory=list)
    label: str | None = None
    undoes: int | None = None
    editor: str
    at: datetime
    seen_until: datetime | None = None
    partial: bool = False

    @property
    def horizon(self) -> datetime:
        """Articles that were first seen after this are latecomers."""
        return self.seen_until or self.at


def in_force(log: list[Edit]) -> list[Edit]:
    """The log less its undos and what they undo. Undoing an undo brings the change back."""
    undone: set[int | None] = set()
    for edit in reversed(log):
        if edit.id not in undone:
            undone.add(edit.undoes)
    return [edit for edit in log if edit.id not in undone and edit.action != "undo"]


def hidden(build: Build, edits: list[Edit]) -> np.ndarray:
    """Which rows are hidden. An article that arrives later in a wholly hidden story is hidden with it."""
    mask = np.zeros(len(build), bool)
    story = build.suggested_branch
    for edit in edits:
        if edit.action == "hide" and len(rows := build.rows(edit.uids)):
            mask[rows] = True
            late = build.first_seen > edit.horizon.timestamp()
            mask |= late & np.isin(build.leaf, build.leaf[rows])
            if not edit.partial:
                standing = story[~mask & ~late & (build.kind == Kind.NEWS)]
                mask |= late & np.isin(story, np.setdiff1d(story[rows], standing))
    return mask


def is_partial(build: Build, shown: np.ndarray, rows: np.ndarray) -> bool:
    """Whether each story of these rows keeps an article in view without them.

    It cannot be worked out later: the rest of a story of the last 24 hours may stand on another day.
    """
    story, rest = build.suggested_branch, shown & (build.kind == Kind.NEWS)
    rest[rows] = False
    return bool(np.isin(story[rows], story[rest]).all())


def verdicts(build: Build, edits: list[Edit]) -> np.ndarray:
    """Each row's `Kind` once editors have had their say. Copies share one verdict."""
    kind = build.kind.copy()
    for edit in edits:
        if edit.action in ("filler", "rescue", "move", "merge", "split"):
            copies = np.isin(build.leaf, build.leaf[build.rows(edit.uids + edit.to)])
            kind[copies] = Kind.FILLER if edit.action == "filler" else Kind.NEWS
    return kind


def regroup(build: Build, edits: list[Edit], group: np.ndarray) -> np.ndarray:
    """Replay merges, splits and moves on the branch number of each row."""
    group = group.copy()
    for edit in edits:
        if edit.action not in ("merge", "split", "move") or not len(rows := build.rows(edit.uids)):
            continue
        fresh = group.max() + 1
        if edit.action == "split":
            group[_with_latecomers(build, edit, rows, build.leaf)] = fresh
        elif edit.action == "move":
            if len(target := build.rows(edit.to)):
                group[_with_latecomers(build, edit, rows, build.leaf)] = _commonest(group[target])
        else:
            group[_with_latecomers(build, edit, rows, group)] = _commonest(group[rows])
    return group


def names_and_pins(build: Build, edits: list[Edit], topic: np.ndarray) -> tuple[dict[int, str], set[int]]:
    """The editors' labels and pins by topic number. Rows that are in no topic have a negative number."""
    names: dict[int, str] = {}
    pins: set[int] = set()
    for edit in edits:
        if edit.action not in ("rename", "pin", "unpin"):
            continue
        held = topic[build.rows(edit.uids)]
        if not len(held := held[held >= 0]):
            continue
        heir = _commonest(held)
        if edit.action == "pin":
            pins.add(heir)
        elif edit.action == "unpin":
            pins -= set(held.tolist())
        # A story's name would mislead on a whole desk that merely contains it.
        elif 3 * (held == heir).sum() >= ((topic == heir) & (build.first_seen <= edit.horizon.timestamp())).sum():
            names[heir] = edit.label or ""
    return names, pins


def _commonest(numbers: np.ndarray) -> int:
    return int(np.bincount(numbers).argmax())


def _with_latecomers(build: Build, edit: Edit, rows: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The rows, and the articles that have arrived since in groups that they make up most of."""
    late = build.first_seen > edit.horizon.timestamp()
    size = group.max() + 1
    theirs = 2 * np.bincount(group[rows], minlength=size) > np.bincount(group[~late], minlength=size)
    return np.union1d(rows, np.flatnonzero(late & theirs[group]))
