"""One batch of articles as a day, with no database."""

from collections.abc import Sequence

from topics.article import Filed
from topics.config import Config
from topics.day import Day
from topics.embedding.cache import Embedder
from topics.errors import NewstreeError
from topics.growing import check_size, grow
from topics.progress import Progress, quietly
from topics.stories import follow
from topics.workers import workers


def cluster_batch(filed: Sequence[Filed], config: Config, progress: Progress = quietly) -> Day:
    """Withdrawn articles are left out, and those under embargo when they were filed are withheld."""
    filed = [one for one in filed if not one.article.withdrawn]
    if not filed:
        raise NewstreeError("there are no articles to cluster")
    check_size(len(filed), config, "this batch")
    with workers(config.dask_scheduler) as spread:
        embed = None if config.method == "tfidf" else Embedder(config.model, spread=spread, progress=progress)
        grown = grow(filed, config, embed)
    withheld = frozenset(one.uid for one in filed if (one.article.embargo_until or one.first_seen) > one.first_seen)
    return Day(build=follow(grown).build, geometry=lambda: grown.geometry, language=config.language, withheld=withheld)
