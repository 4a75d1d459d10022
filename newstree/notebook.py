"""Clustering from Python, with no database: articles in, a tree out."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import orjson

from ingest.arrival import failed, read_bytes
from ingest.identity import Register
from ingest.intake import Intake
from ingest.limits import UnreadableError
from ingest.reading import Reading
from ingest.sources import read_sources
from ingest.tally import Tally
from topics.article import Article
from topics.batch import cluster_batch
from topics.config import Config, Source, validated
from topics.cut import Cut
from topics.day import Day
from topics.errors import NewstreeError
from topics.export import export
from topics.formats import article_rows

__all__ = ["SAMPLE", "Article", "NewstreeError", "Result", "Tree", "cluster"]

SAMPLE = Path(__file__).with_name("sample") / "2025-03-05.jsonl"
SHOWN_TOPICS = 10
Input = str | os.PathLike[str] | Article | Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Result:
    """A tree at one cut. `export` is what `newstree cluster` prints."""

    export: dict[str, Any]

    @property
    def topics(self) -> list[dict[str, Any]]:
        return self.export["topics"]

    @property
    def noise(self) -> list[dict[str, Any]]:
        return self.export["noise"]

    @property
    def height(self) -> float | None:
        return self.export["cut"]["height"]

    def rows(self) -> list[dict[str, Any]]:
        """One flat dict for each article, with the columns of the CSV export, ready for `pandas.DataFrame`."""
        return list(article_rows(self.export))

    def __repr__(self) -> str:
        lines = [f"{len(self.topics):,} topics, and {len(self.noise):,} articles in none"]
        lines += [f"{topic['size']:6,}  {topic['label']}" for topic in self.topics[:SHOWN_TOPICS]]
        return "\n".join(lines + ["     …"] * (len(self.topics) > SHOWN_TOPICS))


class Tree:
    """Cheap to cut, as often as you like. `problems` names the rows and sources that could not be read."""

    def __init__(self, day: Day, problems: list[str]) -> None:
        self._day, self.problems = day, problems

    @property
    def suggested(self) -> float:
        """The height at which `cut()` cuts when given none."""
        return self._day.build.suggested

    def cut(
        self,
        *,
        height: float | None = None,
        topics: int | None = None,
        kmeans: int | None = None,
        keep_noise: bool = False,
    ) -> Result:
        """At a height, into a number of topics, or into K-means groups; with none of them, at the suggested height."""
        for name, count in (("topics", topics), ("kmeans", kmeans)):
            if count is not None and not isinstance(count, Integral):
                raise NewstreeError(f"{name} is a whole number, not {count!r:.60}")
        if height is not None and not isinstance(height, Real):
            raise NewstreeError(f"a height is a number, not {height!r:.60}")
        return Result(export(self._day.cut(Cut(height=height, topics=topics, kmeans=kmeans, keep_noise=keep_noise))))

    def __len__(self) -> int:
        return int(self._day.shown.sum())

    def __repr__(self) -> str:
        return f"<Tree of {len(self):,} articles, suggested cut {self.suggested:.2f}>"


def cluster(articles: Input | Iterable[Input], /, **settings: Any) -> Tree:
    """Cluster dicts, `Article`s, a pandas or Polars table, or the files, folders and feeds that strings name.

    `settings` are the keys of config.yaml, such as `method="tfidf"`; no file is read for them. Rows that cannot be
    read give a warning. Raises NewstreeError if nothing can.
    """
    config = validated(settings, "cluster()")
    register, tally = Register(datetime.now(UTC)), Tally()
    for reading in _readings(_listed(articles), config):
        tally.count(reading)
        register.admit(reading.articles)
    if tally.problems and not register.filed:
        raise NewstreeError("; ".join(tally.problems[:3]))
    if tally.problems:
        warnings.warn(f"Some input was left out (see .problems): {tally.problems[0]}", stacklevel=2)
    return Tree(cluster_batch(list(register.filed.values()), config), tally.problems)


def _listed(articles: Any) -> list[Any]:
    if isinstance(articles, Mapping) and articles and all(isinstance(one, list) for one in articles.values()):
        if len({len(column) for column in articles.values()}) > 1:
            raise NewstreeError("the columns have different lengths")
        return [dict(zip(articles, row, strict=True)) for row in zip(*articles.values(), strict=True)]
    if isinstance(articles, str | os.PathLike | Article | Mapping):
        return [articles]
    if hasattr(articles, "columns"):  # to iterate over a table would give its columns
        return articles.to_dicts() if hasattr(articles, "to_dicts") else articles.to_dict("records")
    return list(articles) if isinstance(articles, Iterable) else [articles]


def _cell(value: Any) -> str | None:
    """A value that JSON has no type for. The empty cells of pandas are such values."""
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def _readings(inputs: list[Any], config: Config) -> Iterator[Reading]:
    places, records = [], []
    for one in inputs:
        if isinstance(one, Article | Mapping):
            records.append(asdict(one) if isinstance(one, Article) else dict(one))
        elif isinstance(one, str | os.PathLike) and os.fspath(one):
            places.append(Source(location=os.fspath(one)))
        else:
            raise NewstreeError(f"an article is a dict, an Article or a path, not {one!r:.60}")
    yield from read_sources(places, config)
    if records:
        # Through the JSON reader, so that names, dates and markup are taken just as they are from a file.
        source = Source(location="articles")
        try:
            data = orjson.dumps(records, default=_cell, option=orjson.OPT_NON_STR_KEYS)
            yield read_bytes(data, "articles.json", Intake(source.location, source, config))
        except (UnreadableError, orjson.JSONEncodeError) as error:
            yield failed(source.location, source, error)
