"""TF-IDF vectors that hold up on a day of five articles, or of one story."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topics.build import numbered
from topics.text.cleaning import Text
from topics.text.tokens import Tokens
from topics.text.words import HAS_HAN, is_telling, words

HEADLINE_WEIGHT = 2.5
LEAD_WORDS = 60
LATER_WEIGHT = 0.7
CHARACTER_WEIGHT = 0.6
UNSHARED_WEIGHT = 0.5
IMAGINED_ARTICLES = 30
SHARE_RANGE = (0.001, 0.2)


@dataclass(frozen=True, eq=False)
class Terms:
    """Unit rows. `keys` name the columns in a way that holds from one day to the next."""

    matrix: sparse.csr_array
    keys: np.ndarray


def tokenise(texts: Sequence[Text], languages: Sequence[str]) -> Tokens:
    """Text 2i is article i's headline, and text 2i + 1 its opening."""
    parts = (words(part.lower(), nested=True) for text in texts for part in (text.headline, text.opening))
    return Tokens.of(parts, [language for language in languages for _ in range(2)])


def tfidf(tokens: Tokens, rows: np.ndarray, language: np.ndarray) -> Terms:
    """Vectors for the articles in `rows`, whose languages are numbered in `language`."""
    stems = tokens.stems()
    column = numbered(stems).astype(np.int32)
    worth = np.zeros(len(set(stems)), np.float32)
    word_worth = np.array([is_telling(w) or CHARACTER_WEIGHT * bool(HAS_HAN.match(w)) for w in tokens.words])
    np.maximum.at(worth, column, word_worth)

    lengths = np.bincount(tokens.text)
    place = np.arange(len(tokens.text)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    weight = np.where(place < LEAD_WORDS, np.float32(1), np.float32(LATER_WEIGHT))
    weight[tokens.text % 2 == 0] = HEADLINE_WEIGHT
    kept = (word_worth > 0)[tokens.word]
    cells = (tokens.text[kept] // 2, column[tokens.word[kept]])
    matrix = sparse.csr_array((weight[kept], cells), shape=(max(len(lengths) // 2, rows.max()) + 1, len(worth)))[rows]

    # A word's share is taken within its language, or the grammar of a minority language would count as rare.
    frequency = np.bincount(matrix.indices, minlength=len(worth))
    share = np.zeros(len(worth))
    for number, size in enumerate(np.bincount(language)):
        own = np.bincount(matrix[language == number].indices, minlength=len(worth))
        share = np.maximum(share, own / (size + IMAGINED_ARTICLES))
    rarity = 1 - np.log(np.minimum(share, SHARE_RANGE[1]) + SHARE_RANGE[0])
    worth *= rarity * np.where(frequency == 1, UNSHARED_WEIGHT, 1)
    matrix.data = np.where(matrix.data > 1, 1 + np.log(matrix.data), matrix.data) * worth[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    keys = np.array([zlib.crc32(stem.encode()) for stem in dict.fromkeys(stems)], np.uint32)
    return Terms(matrix, keys)
