"""Weigh the evidence that an article is filler. Being alone is none: that is also what a scoop looks like."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from topics import reasons
from topics.article import Article
from topics.filler.examples import NEWS, examples
from topics.filler.series import pattern
from topics.filler.wording import STRONG, WEAK, genre_by_wording

THRESHOLD = 0.38
UNREAD = -0.3  # what ordinary news scores by meaning, for when there is no model to read it
OUTLET_CREDIT = 0.08
MARGIN_WEIGHT = 2.0
REGRESSION_WEIGHT = 0.55
RIDGE = 10
STORY_SHARE = 0.35
NEAREST_EXAMPLES = 3
RUN = 3


def judge(
    articles: Sequence[Article],
    headlines: Sequence[str],
    story: np.ndarray,
    meaning: tuple[np.ndarray, np.ndarray] | None,
    days_run: Mapping[int, int],
) -> list[str]:
    """For each leaf, the reason that it is filler, or "".

    `story` numbers each leaf's branch at the suggested cut. `meaning` is the centred embeddings of the leaves and of
    the bundled examples. `days_run` says on how many earlier days each headline pattern ran.
    """
    found = [genre_by_wording(headline, a.url, a.section) for a, headline in zip(articles, headlines, strict=True)]
    why = [reasons.GENRES.get(genre, "") for genre, _ in found]
    score = np.array([weight for _, weight in found])

    patterns = [pattern(article.source, article.title) for article in articles]
    today = Counter(key for key, dated in patterns if dated)
    for row, (key, dated) in enumerate(patterns):
        days = 1 + days_run.get(key, 0)
        if key and (days > 1 or today[key] >= RUN):
            # A rising death toll repeats a headline too, so without a date the pattern must last.
            score[row] += STRONG if dated and max(days, today[key]) >= RUN else WEAK * (dated or days >= RUN)
            why[row] = why[row] or reasons.SERIES * (dated or days >= RUN)

    if meaning:
        weight, closest = _by_meaning(*meaning)
        score += weight
        why = [own or reasons.GENRES[genre] for own, genre in zip(why, closest.tolist(), strict=True)]

    else:
        score += UNREAD

    # Filler keeps company with filler, and an odd headline in a widely reported story is news.
    company = (np.bincount(story, score) / np.bincount(story))[story]
    outlets = Counter(number for number, _ in set(zip(story.tolist(), (a.source for a in articles), strict=True)))
    credit = OUTLET_CREDIT * np.log2([outlets[number] for number in story.tolist()])
    is_filler = (1 - STORY_SHARE) * score + STORY_SHARE * company - credit >= THRESHOLD
    return [(own or reasons.GENRES["routine"]) if flag else "" for own, flag in zip(why, is_filler, strict=True)]


def _by_meaning(leaves: np.ndarray, bundled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much more each leaf is like the examples of filler than those of news, and its closest genre.

    The nearest examples catch narrow genres. A ridge regression on all of them is less swayed by a shared subject.
    """
    genres = np.array(list(examples().values()))
    is_filler = genres != NEWS
    similarity = leaves @ bundled.T
    margin = _nearest(similarity[:, is_filler]) - _nearest(similarity[:, ~is_filler])
    kernel = bundled @ bundled.T + RIDGE * np.eye(len(genres))
    regression = similarity @ np.linalg.solve(kernel, np.where(is_filler, 1, -1))
    closest = genres[is_filler][similarity[:, is_filler].argmax(axis=1)]
    return MARGIN_WEIGHT * margin + REGRESSION_WEIGHT * regression, closest


def _nearest(similarity: np.ndarray) -> np.ndarray:
    return np.partition(similarity, -NEAREST_EXAMPLES, axis=1)[:, -NEAREST_EXAMPLES:].mean(axis=1)
