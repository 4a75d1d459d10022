"""Grow a span's tree: from its articles to the build that is stored and cut."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topics import reasons
from topics.article import Article, Filed
from topics.build import Build, Geometry, Kind
from topics.clustering.criteria import Average
from topics.clustering.dbscan import Density
from topics.clustering.linkage import MAX_LEAVES, link
from topics.clustering.neighbours import all_nearest, map_blocks
from topics.clustering.suggestion import LONE_FIT, strictness
from topics.clustering.tree import Tree
from topics.config import Config
from topics.errors import NewstreeError
from topics.filler.examples import examples
from topics.filler.newsroom import Lessons, overrule
from topics.filler.verdict import judge
from topics.profiles import Profiles, profile
from topics.text.cleaning import clean
from topics.text.headlines import fitness
from topics.text.language import languages
from topics.text.phrases import phrases
from topics.vectors import SCALE, Embed, Leaves, embedded_text, similarity_space, to_leaves

LEAST_GAP = 1e-6


@dataclass(frozen=True, eq=False)
class Grown:
    """A build whose stories are yet to be followed. `group` numbers each row's story and indexes `profiles`."""

    build: Build
    geometry: Geometry
    profiles: Profiles
    group: np.ndarray
    means: dict[str, np.ndarray]


def check_size(count: int, config: Config, what: str) -> None:
    if count > (limit := MAX_LEAVES[config.linkage]):
        way_out = "; the news, average and ward linkages take more" if limit < MAX_LEAVES["news"] else ""
        raise NewstreeError(f"{what} has {count:,} articles, and {config.linkage} linkage takes {limit:,}{way_out}")


def grow(filed: Sequence[Filed], config: Config, embed: Embed | None, lessons: Lessons | None = None) -> Grown:
    """The result does not depend on the order of the articles, of which there must be at least one."""
    filed = sorted(filed, key=lambda one: (_seconds(one.article, math.inf), one.uid))
    articles = [one.article for one in filed]
    leaves = to_leaves(articles, embed)
    space = similarity_space(leaves, config)
    neighbours = all_nearest(space)
    scale = SCALE[config.method] * strictness(len(space))
    tree, suggested = link(config.linkage, space, neighbours, scale)
    del space
    tree, suggested = Tree(tree.order, np.maximum(tree.gaps.round(6), LEAST_GAP)), round(suggested, 6)
    branch = tree.labels(suggested)

    density = Density(neighbours.rows, Average.height(neighbours.scores), np.bincount(leaves.leaf))
    # The least radius that costs no story at the suggested cut an article.
    in_story = np.bincount(branch)[branch] > 1
    radius = config.noise.radius or float(density.distances[in_story, 0].max(initial=1 - LONE_FIT * scale))
    _, is_noise = density.roles(radius, config.noise.min_points)
    is_noise &= density.weights == 1
    labels = [text.label for text in leaves.texts]
    why = _filler(articles, labels, leaves, branch, embed, config, lessons or Lessons())
    kind = np.where(np.array(why) != "", Kind.FILLER, np.where(is_noise, Kind.STANDALONE, Kind.NEWS)).astype(np.uint8)
    for lone in np.flatnonzero(kind == Kind.STANDALONE).tolist():
        why[lone] = reasons.ISOLATED if density.distances[lone, 0] > radius else reasons.SPARSE

    # Noise is no part of the story of the branch that it hangs in.
    group = np.unique(np.where(kind == Kind.NEWS, branch, -1 - np.arange(len(kind))), return_inverse=True)[1]
    profiles = profile(leaves, group, kind != Kind.FILLER)

    place = np.argsort(tree.order)
    rows = np.argsort(place[leaves.leaf], kind="stable")
    leaf, order = leaves.leaf[rows], rows.tolist()
    gaps = np.zeros(len(rows) - 1)
    gaps[np.diff(leaf) != 0] = tree.gaps
    terms, vocabulary = phrases(leaves.texts, leaves.languages)
    build = Build(
        settings=config.model_dump(mode="json", include={"method", "model", "linkage", "noise"}),
        suggested=suggested,
        radius=radius,
        gaps=gaps,
        leaf=place[leaf],
        kind=kind[leaf],
        reason=[why[number] for number in leaf.tolist()],
        uid=[filed[row].uid for row in order],
        id=[articles[row].id or filed[row].uid for row in order],
        title=[articles[row].title for row in order],
        headline=[labels[row] for row in order],
        url=[articles[row].url for row in order],
        source=[articles[row].source for row in order],
        language=[leaves.languages[row] for row in order],
        section=[articles[row].section for row in order],
        story=[filed[row].story_id or "" for row in order],
        published=np.array([_seconds(articles[row], math.nan) for row in order]),
        first_seen=np.array([filed[row].first_seen.timestamp() for row in order]),
        fitness=np.array([fitness(leaves.texts[row]) for row in order], np.float32),
        terms=terms[rows],
        vocabulary=vocabulary,
    )
    geometry = Geometry(
        points=(leaves.points * 127).round().astype(np.int8)[tree.order],
        neighbours=np.where(density.neighbours < 0, -1, place[density.neighbours]).astype(np.int32)[tree.order],
        distances=density.distances[tree.order],
    )
    return Grown(build, geometry, profiles, group[leaf], leaves.means)


def _seconds(article: Article, unknown: float) -> float:
    return article.published_at.timestamp() if article.published_at else unknown


def _filler(
    articles: Sequence[Article],
    labels: Sequence[str],
    leaves: Leaves,
    branch: np.ndarray,
    embed: Embed | None,
    config: Config,
    lessons: Lessons,
) -> list[str]:
    """For each leaf, the reason that it is filler, or ""."""

    def likeness(models: Sequence[Article]) -> np.ndarray:
        if embed is None:
            return np.zeros(len(branch))
        texts = [embedded_text(text) for text in clean(models)]
        points = leaves.place(embed(texts), languages(texts, [model.language for model in models]))
        best = map_blocks(
            lambda rows: (leaves.points[rows] @ points.T).max(axis=1), np.arange(len(branch)), len(points)
        )
        return np.concatenate(best)

    meaning = None
    if embed:
        bundled = leaves.place(embed(list(examples())), ["en" if text.isascii() else "zh" for text in examples()])
        meaning = leaves.points, bundled
    first = leaves.first.tolist()
    originals = [articles[row] for row in first]
    verdicts = judge(originals, [labels[row] for row in first], branch, meaning, lessons.patterns)
    return overrule(verdicts, originals, config.filler, lessons, likeness)
