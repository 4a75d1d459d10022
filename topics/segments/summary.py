"""What a grouping of rows comes to, in the table's own units and in words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topics.segments.methods import Grouping

# A segment's mean against the overall mean, in standard deviations of the column.
NOTABLE = 0.25
STRIKING = 1.0


@dataclass(frozen=True, slots=True)
class Segment:
    number: int
    size: int
    centre: dict[str, float]
    description: str


@dataclass(frozen=True, slots=True)
class Summary:
    """`numbers` has each row's segment, from 1 for the largest, or 0 for noise.

    `profiles` is (segments, columns): each centre's distance from the overall mean, in standard deviations.
    """

    segments: list[Segment]
    numbers: np.ndarray
    profiles: np.ndarray
    wcss: float

    @property
    def noise(self) -> int:
        return int(np.count_nonzero(self.numbers == 0))


def standardised(values: np.ndarray) -> np.ndarray:
    """Each column with mean 0 and standard deviation 1; one that never varies is all 0."""
    return (values - values.mean(axis=0)) / np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)


def summarise(columns: list[str], values: np.ndarray, points: np.ndarray, labels: np.ndarray) -> Summary:
    """`values` are in the table's units. The sum of squares is over `points`, as they were grouped, less the noise."""
    grouped = np.flatnonzero(labels >= 0)
    by_label = grouped[np.argsort(labels[grouped], kind="stable")]
    groups = np.split(by_label, np.flatnonzero(np.diff(labels[by_label])) + 1) if len(grouped) else []
    groups.sort(key=lambda rows: (-len(rows), rows[0]))

    overall, scores = values.mean(axis=0), standardised(values)
    profiles = np.array([scores[rows].mean(axis=0) for rows in groups])
    numbers = np.zeros(len(values), dtype=int)
    segments = []
    for number, (rows, profile) in enumerate(zip(groups, profiles, strict=True), 1):
        numbers[rows] = number
        centre = dict(zip(columns, values[rows].mean(axis=0).tolist(), strict=True))
        segments.append(Segment(number, len(rows), centre, _describe(centre, overall, profile)))
    wcss = sum(points[rows].var(axis=0).sum() * len(rows) for rows in groups)
    return Summary(segments, numbers, profiles, float(wcss))


def as_json(summary: Summary, grouping: Grouping) -> dict[str, Any]:
    result: dict[str, Any] = {
        "segments": [
            {"segment": each.number, "size": each.size, "centre": each.centre, "description": each.description}
            for each in summary.segments
        ],
        "wcss": summary.wcss,
    }
    if grouping.elbow:
        result["suggested_k"] = grouping.elbow.suggested
    if grouping.density:
        result |= {"noise": summary.noise, "radius": grouping.density.radius, "min_points": grouping.density.min_points}
    return result


def figure(value: float) -> str:
    """A number as one would say it: three significant digits, or the whole of a larger one."""
    value = round(value, 12) + 0.0  # no "-0" or "1e-17" for a mean of zero
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _describe(centre: dict[str, float], overall: np.ndarray, profile: np.ndarray) -> str:
    notable, ordinary = [], []
    for (column, mean), usual, score in sorted(
        zip(centre.items(), overall, profile, strict=True), key=lambda trait: -round(abs(trait[2]), 9)
    ):
        if abs(score) < NOTABLE:
            ordinary.append(column)
        else:
            degree = ("much " if abs(score) >= STRIKING else "") + ("higher" if score > 0 else "lower")
            notable.append(f"{degree} {column} ({figure(mean)} against {figure(usual)} overall)")
    text = "; ".join(notable + ([f"about average {', '.join(ordinary)}"] if ordinary else []))
    return f"{text[0].upper()}{text[1:]}."
