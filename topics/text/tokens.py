"""Many texts as one flat array of word numbers, so that all later steps are array operations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np
import Stemmer

UNKNOWN_STEM_LENGTH = 7


@dataclass(frozen=True, eq=False)
class Tokens:
    """`word[i]` indexes `words` and `languages`, and stands in text `text[i]`. Each language has words of its own."""

    word: np.ndarray
    text: np.ndarray
    words: list[str]
    languages: list[str]

    @classmethod
    def of(cls, texts: Iterable[list[str]], languages: Sequence[str]) -> "Tokens":
        numbers = count()
        known: dict[str, dict[str, int]] = {language: defaultdict(numbers.__next__) for language in set(languages)}
        flat: list[int] = []
        lengths = []
        for words, language in zip(texts, languages, strict=True):
            flat += map(known[language].__getitem__, words)
            lengths.append(len(words))
        size = next(numbers)
        spelling, spoken = [""] * size, [""] * size
        for language, vocabulary in known.items():
            for word, number in vocabulary.items():
                spelling[number], spoken[number] = word, language
        text = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        return cls(np.array(flat, np.int32), text, spelling, spoken)

    def stems(self) -> list[str]:
        return [_stem(word.lower(), language) for word, language in zip(self.words, self.languages, strict=True)]


def _stem(word: str, language: str) -> str:
    stemmer = _stemmer("en" if language in ("zh", "ja", "ko") else language)  # their Latin words are mostly English
    return stemmer.stemWord(word) if stemmer else word[:UNKNOWN_STEM_LENGTH]


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None
