"""Articles, and clusters of them, as vectors whose dot product is their similarity."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from topics.cores import map_on_cores

COMMON_SHARE = 0.04  # a term in more rows than this costs less as a dense column than in a sparse product
PAIRS_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Space:
    """A cluster's row is the mean of its members', so a dot product is the mean similarity over their pairs.

    `dense` is (n, d), and its first `embedded` columns are the embedding. `rare` is sparse. With `languages`, each
    row's share of each language, the embedding counts `across` times as much between different languages, where
    words cannot match, less a `toll`: a shared subject is not yet a shared event.
    """

    dense: np.ndarray
    rare: sparse.csr_array
    embedded: int
    languages: np.ndarray | None = None
    across: float = 1.0
    toll: float = 0.0

    @classmethod
    def of(cls, embeddings: np.ndarray, terms: sparse.csr_array | None = None) -> "Space":
        count, embedded = embeddings.shape
        dense = np.ascontiguousarray(embeddings, np.float32)
        if terms is None:
            return cls(dense, sparse.csr_array((count, 0), dtype=np.float32), embedded)
        common = np.bincount(terms.indices, minlength=terms.shape[1]) > max(COMMON_SHARE * count, 50)
        return cls(np.hstack([dense, terms[:, common].toarray()]), terms[:, ~common], embedded)

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: slice) -> "Space":
        languages = None if self.languages is None else self.languages[rows]
        return replace(self, dense=self.dense[rows], rare=self.rare[rows], languages=languages)

    @cached_property
    def rare_by_term(self) -> sparse.csr_array:
        return self.rare.T.tocsr()

    @cached_property
    def words_and_languages(self) -> np.ndarray:
        return np.hstack([self.dense[:, self.embedded :], np.asarray(self.languages)])

    def block(self, rows: np.ndarray | slice, other: "Space | None" = None) -> np.ndarray:
        """The similarity of some rows to all, or to all of another space with the same columns."""
        other = self if other is None else other
        if self.languages is None or other.languages is None:
            block = self.dense[rows] @ other.dense.T
        else:
            block = self.dense[rows, : self.embedded] @ other.dense[:, : self.embedded].T
            foreign = 1 - self.languages[rows]
            block *= (1 + (self.across - 1) * foreign) @ other.languages.T
            block += np.hstack([self.dense[rows, self.embedded :], -self.toll * foreign]) @ other.words_and_languages.T
        if other.rare.nnz:
            block += (self.rare[rows] @ other.rare_by_term).toarray()
        return block

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The similarity of each left row to its right row."""
        parts = [slice(start, start + PAIRS_AT_ONCE) for start in range(0, max(len(left), 1), PAIRS_AT_ONCE)]
        return np.concatenate(map_on_cores(lambda part: self._pairs(left[part], right[part]), parts))

    def _pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        one, other = self.dense[left], self.dense[right]
        similarity = np.vecdot(one, other)
        if self.languages is not None:
            foreign = 1 - np.vecdot(self.languages[left], self.languages[right])
            meaning = np.vecdot(one[:, : self.embedded], other[:, : self.embedded])
            similarity += foreign * ((self.across - 1) * meaning - self.toll)
        if self.rare.nnz and len(left):
            similarity += self.rare[left].multiply(self.rare[right]).sum(axis=1)
        return similarity

    def mixed(self, shares: sparse.csr_array) -> "Space":
        """New rows, each a weighted sum of the old ones."""
        rare = shares @ self.rare
        rare.sort_indices()
        languages = None if self.languages is None else shares @ self.languages
        return replace(self, dense=shares @ self.dense, rare=rare, languages=languages)


def mean_of_groups(groups: np.ndarray, weights: np.ndarray | None = None) -> sparse.csr_array:
    """The matrix that averages rows by their group number. Rows in a negative group are left out."""
    rows = np.flatnonzero(groups >= 0).astype(np.int32)
    weights = np.ones(len(rows)) if weights is None else weights[rows]
    kept = groups[rows].astype(np.int32)
    shares = (weights / np.bincount(kept, weights)[kept]).astype(np.float32)
    return sparse.csr_array((shares, (kept, rows)), shape=(groups.max(initial=-1) + 1, len(groups)))


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.vecdot(rows, rows)), 1e-9)[:, None]
