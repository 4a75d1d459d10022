"""The words and two-word phrases of each article that could serve as a keyword."""

import re
from collections.abc import Sequence

import numpy as np

from topics.build import numbered
from topics.text.cleaning import Text
from topics.text.tokens import Tokens
from topics.text.words import HAS_HAN, is_telling, words

TERMS = 24
LEAD = 200
BOND = 0.25  # a pair is a phrase if its rarer word stands in it at least this often
GRAMMAR_SHARE = 0.04
_CLAUSE = re.compile(r"[,;:!?()\[\]|\"“”，。；：！？、（）《》【】「」\n]|\. | [-–—] ")
_INITIALS = re.compile(r"\b([A-Z])\.([A-Z])\.")


def phrases(texts: Sequence[Text], languages: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Each article's terms, (n, TERMS), best first and padded with -1, and the spelling of each term."""
    parts = (_clauses(part) for text in texts for part in (text.headline, _lead(text.opening)))
    tokens = Tokens.of(parts, [language for language in languages for _ in range(2)])
    stem = numbered(tokens.stems())[tokens.word]
    singles = np.flatnonzero(_is_usable(tokens, languages)[tokens.word])
    pairs = singles[:-1][np.diff(singles) == 1]
    stem_uses = np.bincount(stem)
    _, pair_of, pair_uses = np.unique(stem[pairs] << 32 | stem[pairs + 1], return_inverse=True, return_counts=True)
    uses = pair_uses[pair_of]
    bonded = (uses > 1) & (uses >= BOND * np.minimum(stem_uses[stem[pairs]], stem_uses[stem[pairs + 1]]))
    pairs = pairs[bonded]

    at = np.concatenate([singles, pairs])
    term = np.concatenate([stem[singles], len(stem_uses) + pair_of[bonded]])
    second = np.concatenate([np.full(len(singles), -1), tokens.word[pairs + 1]])
    # The first use of each term in each article, which is the headline's if it has one.
    _, first = np.unique((tokens.text[at] // 2).astype(np.int64) << 32 | term, return_index=True)
    row, in_headline = tokens.text[at[first]] // 2, tokens.text[at[first]] % 2 == 0
    frequency = np.bincount(term[first])[term[first]]
    merit = np.log1p(len(texts) / frequency) * np.where(in_headline, 2.5, 1) * np.where(frequency > 1, 1, 0.3)
    order = np.lexsort((at[first], -merit, row))
    place = np.arange(len(order)) - np.searchsorted(row, row)
    kept = order[place < TERMS]
    used, number = np.unique(term[first[kept]], return_inverse=True)
    terms = np.full((len(texts), TERMS), -1, np.int32)
    terms[row[kept], place[place < TERMS]] = number

    # Each term is spelt as it most often is, and a use in running text outweighs one in a headline's title case.
    forms = tokens.word[at].astype(np.int64) << 32 | (second + 1)
    _, example, form = np.unique(forms, return_index=True, return_inverse=True)
    example = example[np.lexsort((-np.bincount(form, 1 + 2 * (tokens.text[at] % 2)), term[example]))]
    example = example[np.searchsorted(term[example], used)]
    spelt = zip(tokens.word[at[example]].tolist(), second[example].tolist(), strict=True)
    return terms, [_joined(tokens.words[one], tokens.words[two] if two >= 0 else "") for one, two in spelt]


def _lead(opening: str) -> str:
    if len(opening) <= LEAD:
        return opening
    return opening[: LEAD // 2] if HAS_HAN.search(opening, 0, 20) else opening[:LEAD].rpartition(" ")[0]


def _clauses(text: str) -> list[str]:
    """The words, with an empty one wherever a phrase must end."""
    found: list[str] = []
    for clause in _CLAUSE.split(_INITIALS.sub(r"\1\2", text) if "." in text else text):
        found += words(clause)
        found.append("")
    return found


def _is_usable(tokens: Tokens, languages: Sequence[str]) -> np.ndarray:
    """Languages with no stop list lose their shortest words and their commonest short ones."""
    texts = dict(zip(*np.unique(languages, return_counts=True), strict=True))
    uses = np.bincount(tokens.word).tolist()
    return np.array(
        [
            is_telling(word.lower())
            and not word.isdigit()
            and (
                language in ("en", "zh", "ja", "ko")
                or word.isupper()
                or len(word) > 5
                or (len(word) > 3 and (not word.islower() or count < max(GRAMMAR_SHARE * texts[language], 5)))
            )
            for word, language, count in zip(tokens.words, tokens.languages, uses, strict=True)
        ],
        bool,
    )


def _joined(one: str, two: str) -> str:
    return one + two if not two or (HAS_HAN.match(one) and HAS_HAN.match(two)) else f"{one} {two}"
