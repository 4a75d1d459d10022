"""Weigh the evidence that an article is filler. Being alone is none: that is also what a scoop looks like."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from topics import reasons
from topics.article import Article
from topics.clustering.space import unit
from topics.config import Filler
from topics.filler.examples import NEWS, examples
from topics.filler.series import pattern
from topics.filler.wording import STRONG, WEAK, genre_by_wording

THRESHOLD = 0.9
MARGIN_WEIGHT = 5.0
MARGIN_RANGE = (-0.5, 1.1)
STORY_SHARE = 0.35
NEAREST_EXAMPLES = 3
ALIKE = 0.6
RUN = 3


@dataclass(frozen=True)
class Lessons:
    """What other days teach: on how many each headline pattern ran, and what editors marked and rescued."""

    patterns: Mapping[int, int] = field(default_factory=dict)
    marked: Sequence[Article] = ()
    rescued: Sequence[Article] = ()


@dataclass(frozen=True, eq=False)
class Likeness:
    """Centred unit embeddings of the leaves, and of all that they are held against."""

    leaves: np.ndarray
    bundled: np.ndarray
    configured: np.ndarray
    marked: np.ndarray
    rescued: np.ndarray


def judge(
    articles: Sequence[Article],
    headlines: Sequence[str],
    story: np.ndarray,
    likeness: Likeness | None,
    rules: Filler,
    lessons: Lessons,
) -> list[str]:
    """For each leaf, the reason that it is filler, or "". `story` numbers each leaf's branch at the suggested cut."""
    found = [genre_by_wording(headline, a.url, a.section) for a, headline in zip(articles, headlines, strict=True)]
    why = [reasons.GENRES.get(genre, "") for genre, _ in found]
    score = np.array([weight for _, weight in found])

    patterns = [pattern(article.source, article.title) for article in articles]
    today = Counter(key for key, dated in patterns if dated)
    for row, (key, dated) in enumerate(patterns):
        days = 1 + lessons.patterns.get(key, 0)
        if key and (days > 1 or today[key] >= RUN):
            # A rising death toll repeats a headline too, so without a date the pattern must last.
            score[row] += STRONG if dated and max(days, today[key]) >= RUN else WEAK * (dated or days >= RUN)
            why[row] = why[row] or reasons.SERIES * (dated or days >= RUN)

    if likeness:
        genres = np.array(list(examples().values()))
        similarity = likeness.leaves @ likeness.bundled.T
        margin = _nearest(similarity[:, genres != NEWS]) - _nearest(similarity[:, genres == NEWS])
        score += np.clip(MARGIN_WEIGHT * margin, *MARGIN_RANGE)
        closest = genres[genres != NEWS][similarity[:, genres != NEWS].argmax(axis=1)]
        why = [own or reasons.GENRES[genre] for own, genre in zip(why, closest.tolist(), strict=True)]

    # Filler keeps company with filler, and an odd headline in a widely reported story is news.
    company = (np.bincount(story, score) / np.bincount(story))[story]
    is_filler = (1 - STORY_SHARE) * score + STORY_SHARE * company >= THRESHOLD
    verdicts = [(own or reasons.GENRES["routine"]) if flag else "" for own, flag in zip(why, is_filler, strict=True)]
    _apply_newsroom(verdicts, articles, [key for key, _ in patterns], likeness, rules, lessons)
    return verdicts


def _nearest(similarity: np.ndarray) -> np.ndarray:
    return np.partition(similarity, -NEAREST_EXAMPLES, axis=1)[:, -NEAREST_EXAMPLES:].mean(axis=1)


def _apply_newsroom(
    verdicts: list[str],
    articles: Sequence[Article],
    patterns: list[int],
    likeness: Likeness | None,
    rules: Filler,
    lessons: Lessons,
) -> None:
    """The newsroom's examples, marks and rules overrule the evidence, each later one the earlier."""
    taught = [
        (reasons.LIKE_EXAMPLE, rules.examples, likeness and likeness.configured),
        (reasons.LIKE_MARKED, lessons.marked, likeness and likeness.marked),
        ("", lessons.rescued, likeness and likeness.rescued),
    ]
    for verdict, models, vectors in taught:
        if models:
            keys = {pattern(m.source, m.title)[0] if isinstance(m, Article) else pattern("", m)[0] for m in models} - {
                0
            }
            own = patterns if verdict != reasons.LIKE_EXAMPLE else [pattern("", a.title)[0] for a in articles]
            alike = np.isin(own, list(keys))
            if likeness and vectors is not None:
                alike |= (likeness.leaves @ unit(vectors).T).max(axis=1) >= ALIKE
            for row in np.flatnonzero(alike).tolist():
                verdicts[row] = verdict
    for row, article in enumerate(articles if rules.titles or rules.urls or rules.never else ()):
        link = article.url or ""
        if any(rule.search(article.title) or rule.search(link) for rule in rules.never):
            verdicts[row] = ""
        elif any(rule.search(article.title) for rule in rules.titles) or any(r.search(link) for r in rules.urls):
            verdicts[row] = reasons.RULE
