"""A label and keywords for any groups of a build's rows, from those rows alone."""

import re
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from topics.build import Build

KEYWORDS = 6
CANDIDATES = 20
MOST_WEIGHED = 1000  # a larger group is labelled from an even sample of its texts
PHRASES_IN_LABEL = 3
REMEMBERED_ROWS = 500_000
LABEL_IN_ROWS = 20  # the memory that a label takes besides
FOREIGN_WEIGHT = 0.15  # for a keyword, beside one in the newsroom's language
_PARTS = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


@dataclass(frozen=True, eq=False)
class Label:
    """`rows` are in reading order. `story_row` is one of the `story_size` rows of the group's commonest story."""

    text: str
    keywords: list[str]
    rows: list[int]
    broad: bool
    story_row: int
    story_size: int


class Labeller:
    def __init__(self, build: Build, shown: np.ndarray, language: str) -> None:
        self.build = build
        self.at_home = np.array(build.language) == language
        texts = build.terms[_originals(build, np.flatnonzero(shown))]
        self.frequency = np.maximum(np.bincount(texts[texts >= 0], minlength=len(build.vocabulary)), 1)
        self.rarity = np.log1p(len(texts) / self.frequency)
        self._known: dict[bytes, Label] = {}
        self._known_rows = 0

    def label(self, groups: list[np.ndarray]) -> list[Label]:
        """Each group lists its rows in the tree's order. Labels are kept, since most topics outlast a moved cut."""
        keys = [blake2b(group.tobytes(), digest_size=16).digest() for group in groups]
        known = self._known
        missing = {key: group for key, group in zip(keys, groups, strict=True) if key not in known}
        known |= zip(missing, self._label(list(missing.values())), strict=True)
        self._known_rows += sum(len(group) + LABEL_IN_ROWS for group in missing.values())
        if self._known_rows > REMEMBERED_ROWS:  # a new dict, since another thread may be reading the old
            self._known, self._known_rows = {}, 0
        return [known[key] for key in keys]

    def _label(self, groups: list[np.ndarray]) -> list[Label]:
        """All are worked out together, in O(rows log rows)."""
        if not groups:
            return []
        build, rows = self.build, np.concatenate(groups)
        sizes = np.array([len(group) for group in groups])
        group, starts = np.repeat(np.arange(len(groups)), sizes), np.cumsum(sizes) - sizes
        is_original = (np.diff(build.leaf[rows], prepend=-1) != 0) | (np.diff(group, prepend=-1) != 0)
        texts, of_text = rows[is_original], group[is_original]

        stride = -(-np.bincount(of_text) // MOST_WEIGHED)
        firsts = np.searchsorted(of_text, np.arange(len(groups)))
        weighed = (np.arange(len(texts)) - firsts[of_text]) % stride[of_text] == 0
        centrality = np.zeros(len(texts))
        candidates, centrality[weighed] = self._weigh_terms(texts[weighed], of_text[weighed], stride)
        merit = (centrality + 0.01) * build.fitness[texts]
        leads = np.lexsort((-merit, ~self.at_home[texts], of_text))[firsts]
        time = build.published[texts]
        time[leads] = -np.inf
        text_of_row = np.cumsum(is_original) - 1
        reading = rows[np.lexsort((rows, time[text_of_row], group))].tolist()
        story_rows, story_sizes = _commonest(group, build.story_number[rows], starts)
        _, largest_branch = _commonest(group, build.suggested_branch[rows], starts)
        is_broad = (2 * largest_branch <= sizes) & (sizes > 3)

        labels = []
        for number, (start, size) in enumerate(zip(starts.tolist(), sizes.tolist(), strict=True)):
            keywords = _without_repeats([build.vocabulary[term] for term in candidates[number]])
            broad = bool(is_broad[number]) and len(keywords) > 1
            text = " · ".join(keywords[:PHRASES_IN_LABEL]) if broad else build.headline[reading[start]]
            story = int(rows[story_rows[number]]), int(story_sizes[number])
            labels.append(Label(text, keywords, reading[start : start + size], broad, *story))
        return labels

    def _weigh_terms(self, texts: np.ndarray, group: np.ndarray, stride: np.ndarray) -> tuple[list, np.ndarray]:
        """Each group's best terms, and how much of its group's shared wording each text has.

        Each text stands for its group's `stride` texts.
        """
        terms = self.build.terms[texts]
        text, place = np.nonzero(terms >= 0)
        pairs, pair_of, count = np.unique(
            group[text] << 32 | terms[text, place], return_inverse=True, return_counts=True
        )
        owner, term = pairs >> 32, pairs & 0xFFFFFFFF
        shared = (count - 1) * self.rarity[term]
        # Terms stand best first, the headline's before the lead's, so earlier places count for more.
        prominence = 1 / (1 + place / 6)
        centrality = np.bincount(text, shared[pair_of] * prominence, len(texts))
        # What counts is how much of the group has a term, and how little of the rest of the day does.
        welcome = np.where(self.at_home[texts], 1, FOREIGN_WEIGHT)[text]
        score = (np.bincount(pair_of, prominence * welcome) * (1 - 0.8 / count)) * self.rarity[term]
        share = np.minimum(count * stride[owner] / self.frequency[term], 1)
        score *= np.sqrt(share) * np.where(self.build.is_phrase[term], 1.6, 1)
        order = np.lexsort((-score, owner))
        bounds = np.searchsorted(owner, np.arange(group[-1] + 2)).tolist()
        ranked = term[order]
        best = [ranked[start:stop][:CANDIDATES].tolist() for start, stop in pairwise(bounds)]
        return best, centrality


def _originals(build: Build, rows: np.ndarray) -> np.ndarray:
    return rows[np.diff(build.leaf[rows], prepend=-1) != 0]


def _commonest(group: np.ndarray, value: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each group, a position that holds its commonest value, and how many do."""
    _, first, count = np.unique(group << 32 | value, return_index=True, return_counts=True)
    best = np.lexsort((first, -count, group[first]))[np.searchsorted(group[first], np.arange(len(starts)))]
    return first[best], count[best]


def _without_repeats(terms: list[str]) -> list[str]:
    """The best terms, passing over any that says again half or more of what better ones have said."""
    kept: list[str] = []
    said: set[str] = set()
    for term in terms:
        parts = [part[:5] for part in _PARTS.findall(term.casefold())]
        if 2 * sum(part in said for part in parts) < len(parts):
            kept.append(term)
            said.update(parts)
            if len(kept) == KEYWORDS:
                break
    return kept
