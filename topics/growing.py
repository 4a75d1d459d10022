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
from topics.clustering.neighbours import nearest
from topics.clustering.space import unit
from topics.clustering.tree import Tree
from topics.config import Config
from topics.embedding.centring import centred
from topics.errors import NewstreeError
from topics.filler.examples import examples
from topics.filler.verdict import Lessons, Likeness, judge
from topics.profiles import Profiles, profile
from topics.text.cleaning import clean
from topics.text.headlines import fitness
from topics.text.language import languages
from topics.text.phrases import phrases
from topics.vectors import Embed, Leaves, embedded_text, similarity_space, to_leaves

LEAST_RADIUS = 0.6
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
    neighbours = nearest(space.block, np.arange(len(space)), len(space))
    tree, suggested = link(config.linkage, space, neighbours)
    del space
    tree, suggested = Tree(tree.order, np.maximum(tree.gaps.round(6), LEAST_GAP)), round(suggested, 6)
    branch = tree.labels(suggested)

    density = Density(neighbours.rows, Average.height(neighbours.scores), np.bincount(leaves.leaf))
    # The least radius that costs no story at the suggested cut an article.
    in_story = np.bincount(branch)[branch] > 1
    radius = config.noise.radius or float(density.distances[in_story, 0].max(initial=LEAST_RADIUS))
    _, is_noise = density.roles(radius, config.noise.min_points)
    is_noise &= density.weights == 1
    lessons = lessons or Lessons()
    first = leaves.first.tolist()
    likeness = _likeness(leaves, embed, config, lessons) if embed else None
    labels = [text.label for text in leaves.texts]
    why = judge([articles[r] for r in first], [labels[r] for r in first], branch, likeness, config.filler, lessons)
    kind = np.where(np.array(why) != "", Kind.FILLER, np.where(is_noise, Kind.STANDALONE, Kind.NEWS)).astype(np.uint8)
    for leaf in np.flatnonzero(kind == Kind.STANDALONE).tolist():
        why[leaf] = reasons.ISOLATED if density.distances[leaf, 0] > radius else reasons.SPARSE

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


def _likeness(leaves: Leaves, embed: Embed, config: Config, lessons: Lessons) -> Likeness:
    def points(texts: list[str], spoken: list[str] | None = None) -> np.ndarray:
        if not texts:
            return leaves.points[:0]
        return unit(centred(embed(texts), np.array(spoken or languages(texts, [None] * len(texts))), leaves.means))

    bundled = points(list(examples()), ["en" if text.isascii() else "zh" for text in examples()])
    marked, rescued = ([embedded_text(text) for text in clean(own)] for own in (lessons.marked, lessons.rescued))
    return Likeness(leaves.points, bundled, points(config.filler.examples), points(marked), points(rescued))
