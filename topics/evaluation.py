"""Score a day's topics against stories that someone has labelled."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from topics.build import numbered
from topics.cut import Cut
from topics.day import Day
from topics.errors import NewstreeError

HEIGHTS_TRIED = 200


def evaluate(day: Day, stories: Mapping[str, str]) -> dict[str, Any]:
    """`stories` gives the story of each article by id. Unlabelled articles are clustered, but not scored."""
    build = day.build
    rows = np.array([row for row in np.flatnonzero(day.shown) if build.id[row] in stories], np.int64)
    if not len(rows):
        raise NewstreeError("no label has the id of an article")
    ids = [build.id[row] for row in rows]
    if len(set(ids)) < len(ids):
        raise NewstreeError("two labelled articles have one id, so the labels are ambiguous")
    truth = numbered([stories[own] for own in ids])

    def scored(height: float) -> dict[str, Any]:
        rank = day.cut(Cut(height=height)).rank[rows]
        return {"height": height, **scores(truth, np.where(rank >= 0, rank, len(build) + rows))}

    heights = np.unique(np.quantile(np.append(build.gaps, 0), np.linspace(0, 1, HEIGHTS_TRIED), method="lower"))
    cuts = [scored(height) for height in (build.suggested, *heights.tolist())]
    return {
        "settings": build.settings,
        "articles": len(rows),
        "unlabelled": int(day.shown.sum()) - len(rows),
        "labels_unused": len(stories) - len(rows),
        "stories": int(truth.max()) + 1,
        "suggested": cuts[0],
        "best": max(cuts, key=lambda cut: cut["bcubed"]["f1"]),
    }


def scores(truth: np.ndarray, found: np.ndarray) -> dict[str, Any]:
    """B-cubed (Bagga and Baldwin 1998) and pairwise scores of two numberings of the same articles."""
    _, first, both = np.unique(truth << 32 | found, return_index=True, return_counts=True)
    true, got = np.bincount(truth), np.bincount(found)
    agreed, claimed, real = (int((sizes * (sizes - 1)).sum()) for sizes in (both, got, true))
    precision, recall = ((both**2 / sizes).sum() / len(truth) for sizes in (got[found[first]], true[truth[first]]))
    return {
        "groups": int(np.count_nonzero(got)),
        "bcubed": _f1(precision, recall),
        "pairwise": _f1(agreed / claimed if claimed else 1, agreed / real if real else 1),
    }


def _f1(precision: float, recall: float) -> dict[str, float]:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0
    return {"precision": round(float(precision), 4), "recall": round(float(recall), 4), "f1": round(float(f1), 4)}
