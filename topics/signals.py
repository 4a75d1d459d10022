"""Which topics are new, which are rising, and which our own outlet has missed. Each answer is by rank."""

import time

import numpy as np

from topics.day import Day
from topics.ranking import Topics

RECENT_HOURS = 4
LEAST_RECENT = 3
LEAST_SURPRISE = 1.5
LEAST_RATIO = 2
BIG_OUTLETS = 3


def tally(topics: Topics, mask: np.ndarray) -> np.ndarray:
    """How many of each topic's rows are in the mask."""
    return np.bincount(topics.rank[mask & (topics.rank >= 0)], minlength=len(topics))


def continuing_rows(day: Day) -> np.ndarray:
    """The rows whose story began before this day."""
    older = {story for story, days in day.history.items() if days and min(days) < (day.first_day or "")}
    return np.array([day.aliases.get(story, story) in older for story in day.build.story], bool)


def new(topics: Topics, continuing: np.ndarray) -> np.ndarray:
    """Whether the story of most of a topic's articles began on this day, as `Topic.status` has it."""
    rows = np.flatnonzero(topics.rank >= 0)
    pairs = topics.rank[rows] << 32 | topics.day.build.story_number[rows]
    pairs, first, count = np.unique(pairs, return_index=True, return_counts=True)
    commonest = np.lexsort((first, -count, pairs >> 32))[np.searchsorted(pairs >> 32, np.arange(len(topics)))]
    return ~continuing[rows[first[commonest]]]


def rise(topics: Topics) -> np.ndarray:
    """How far a topic's last hours outrun the whole day's flow, in standard deviations; 0 unless it is rising.

    Measured against the flow, since every topic is quiet at night and busy at noon.
    """
    published = topics.day.build.published
    dated = topics.day.shown & (published <= time.time())
    if not dated.any():
        return np.zeros(len(topics))
    is_recent = dated & (published > published[dated].max() - RECENT_HOURS * 3600)
    recent, expected = tally(topics, is_recent), tally(topics, dated) * is_recent.sum() / dated.sum()
    surprise = (recent - expected) / np.sqrt(expected + 1)
    is_rising = (recent >= np.maximum(LEAST_RECENT, LEAST_RATIO * expected)) & (surprise >= LEAST_SURPRISE)
    return np.where(is_rising, surprise, 0)


def own_rows(day: Day, outlet: str) -> np.ndarray:
    name = outlet.strip().casefold()
    return day.shown & np.array([source.casefold() == name for source in day.build.source], bool)


def not_covered(topics: Topics, own: np.ndarray) -> np.ndarray:
    """Whether several outlets have a topic, and none of its articles is among our `own`."""
    return (topics.outlets >= BIG_OUTLETS) & (tally(topics, own) == 0)
