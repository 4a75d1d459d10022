"""A newsroom's own examples, marks and rules, which overrule all other evidence of filler."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from topics import reasons
from topics.article import Article
from topics.config import Filler
from topics.filler.series import pattern

ALIKE = 0.6


@dataclass(frozen=True)
class Lessons:
    """What earlier days teach: on how many each headline pattern ran, and what editors marked and rescued."""

    patterns: Mapping[int, int] = field(default_factory=dict)
    marked: Sequence[Article] = ()
    rescued: Sequence[Article] = ()


def overrule(
    verdicts: list[str],
    articles: Sequence[Article],
    rules: Filler,
    lessons: Lessons,
    likeness: Callable[[Sequence[Article]], np.ndarray],
) -> list[str]:
    """Examples yield to marks, marks to rescues, and all to rules. `likeness` gives each article's best cosine."""
    verdicts = list(verdicts)
    examples = [Article(title=example) for example in rules.examples]
    for verdict, models in (
        (reasons.LIKE_EXAMPLE, examples),
        (reasons.LIKE_MARKED, lessons.marked),
        ("", lessons.rescued),
    ):
        if models:
            wordings = {pattern("", model.title)[0] for model in models} - {0}
            repeats = [pattern("", article.title)[0] in wordings for article in articles]
            for row in np.flatnonzero((likeness(models) >= ALIKE) | repeats).tolist():
                verdicts[row] = verdict
    for row, article in enumerate(articles if rules.titles or rules.urls or rules.never else ()):
        link = article.url or ""
        if any(rule.search(article.title) or rule.search(link) for rule in rules.never):
            verdicts[row] = ""
        elif any(rule.search(article.title) for rule in rules.titles) or any(rule.search(link) for rule in rules.urls):
            verdicts[row] = reasons.RULE
    return verdicts
