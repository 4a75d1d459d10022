"""Newstree: a day of news as a tree of topics.

>>> import newstree
>>> tree = newstree.cluster("today.jsonl")
>>> [topic["label"] for topic in tree.cut(topics=10).topics]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from newstree.notebook import SAMPLE, Article, NewstreeError, Result, Tree, cluster

__all__ = ["SAMPLE", "Article", "NewstreeError", "Result", "Tree", "cluster"]


def __getattr__(name: str) -> Any:
    # On first use, so that the command line starts without NumPy.
    if name in __all__:
        return getattr(import_module("newstree.notebook"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
