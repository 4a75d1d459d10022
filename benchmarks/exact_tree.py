"""Newstree's side of the exact tree.

python exact_tree.py ARTICLES.jsonl VECTORS.npy    embeds the first 20,000 articles
python exact_tree.py VECTORS.npy                   prints the merge heights of plain average linkage
"""

import json
import sys
from itertools import islice
from pathlib import Path

import numpy as np

from topics.clustering.agglomerate import agglomerate
from topics.clustering.criteria import Average
from topics.clustering.space import Space, unit

ROWS = 20_000


def embed(articles: Path, vectors: Path) -> None:
    from topics.config import Config
    from topics.embedding.cache import Embedder

    with articles.open("rb") as lines:
        texts = [f"{row.get('title')}\n{row.get('body') or ''}"[:400] for row in map(json.loads, islice(lines, ROWS))]
    np.save(vectors, unit(Embedder(Config().model)(texts).astype(np.float32)))


def heights(vectors: np.ndarray) -> list[float]:
    return sorted(agglomerate(Average(Space.of(vectors), np.ones(len(vectors), np.float32))).gaps.tolist())


if __name__ == "__main__":
    if len(sys.argv) == 3:
        embed(Path(sys.argv[1]), Path(sys.argv[2]))
    else:
        print(json.dumps(heights(np.load(sys.argv[1]))))
