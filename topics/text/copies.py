"""Reprints and near-copies, found by MinHash over word pairs (Broder 1997) and then checked exactly."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topics.build import numbered
from topics.text.cleaning import Text
from topics.text.tokens import Tokens

RESEMBLANCE = 0.8
OWN_TEXT_WORDS = 30
BANDS, HASHES_PER_BAND = 8, 3
COLUMNS = 2**30


def originals(texts: Sequence[Text], tokens: Tokens) -> np.ndarray:
    """For each article, the first one that it is a copy of, or itself. `tokens` are those of `tokenise`."""
    exact = numbered([f"{text.headline}\n{text.opening}" for text in texts])
    original = np.unique(exact, return_index=True)[1][exact]
    shingles = _shingles(tokens, len(texts))
    sizes = np.diff(shingles.indptr)
    rows = np.flatnonzero(sizes)
    random = np.random.default_rng(0)
    values = shingles.indices.astype(np.uint32)
    for _ in range(BANDS if len(rows) else 0):
        band = np.zeros(len(rows), np.uint64)
        for factor in random.integers(2**31, size=HASHES_PER_BAND, dtype=np.uint32) * 2 + 1:
            band = band * np.uint64(2**31 - 1) + np.minimum.reduceat(values * factor, shingles.indptr[rows])
        _, first, bucket = np.unique(band, return_index=True, return_inverse=True)
        # A copy is held against an original, never against another copy, so small changes cannot add up along a chain.
        earlier = original[rows[first[bucket]]]
        open_ = earlier < original[rows]
        later, earlier = rows[open_], earlier[open_]
        shared = shingles[later].multiply(shingles[earlier]).count_nonzero(axis=1)
        alike = shared >= RESEMBLANCE * (sizes[later] + sizes[earlier] - shared)
        original[later[alike]] = earlier[alike]
    while (original[original] != original).any():
        original = original[original]
    return original


def _shingles(tokens: Tokens, count: int) -> sparse.csr_array:
    """Each article's pairs of neighbouring words. A body of some length decides alone: reprints get new headlines."""
    is_long = np.bincount(tokens.text, minlength=2 * count)[1::2] >= OWN_TEXT_WORDS
    kept = (tokens.text % 2 == 1) | ~is_long[tokens.text // 2]
    word, row = tokens.word[kept].astype(np.uint64), tokens.text[kept] // 2
    inside = row[:-1] == row[1:]
    pairs = ((word[:-1] << np.uint64(32) | word[1:])[inside] * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(34)
    cells = (row[1:][inside], pairs.astype(np.int32))
    return sparse.csr_array((np.ones(len(pairs), bool), cells), shape=(count, COLUMNS))
