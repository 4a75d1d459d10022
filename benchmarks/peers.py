"""What one would run without Newstree. It needs requirements-peers.txt, and nothing of Newstree's.

python peers.py bertopic|embeddings|tfidf ARTICLES.jsonl    prints each article's group, with -1 for none
python peers.py fastcluster VECTORS.npy                     prints the merge heights
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

HAN = re.compile("[\u4e00-\u9fff]")
# The cosine distances that score best on the labelled days of docs/quality.md.
CUTS = {"embeddings": 0.45, "tfidf": 0.85}


def groups(peer: str, texts: list[str]) -> Any:
    has_chinese = 20 * sum(bool(HAN.search(text, 0, 200)) for text in texts) > len(texts)
    vectors = term_vectors(texts) if peer == "tfidf" else embeddings(texts, has_chinese)
    if peer == "bertopic":
        import bertopic

        model = bertopic.BERTopic(language="multilingual" if has_chinese else "english")
        return model.fit(texts, vectors).topics_
    from sklearn import cluster, metrics

    tree = cluster.AgglomerativeClustering(None, distance_threshold=CUTS[peer], linkage="average", metric="precomputed")
    return tree.fit(metrics.pairwise_distances(vectors, metric="cosine")).labels_


def embeddings(texts: list[str], multilingual: bool) -> Any:
    """By BERTopic's own default models."""
    import sentence_transformers

    model = "paraphrase-multilingual-MiniLM-L12-v2" if multilingual else "all-MiniLM-L6-v2"
    return sentence_transformers.SentenceTransformer("sentence-transformers/" + model).encode(texts)


def term_vectors(texts: list[str]) -> Any:
    import rjieba
    from sklearn.feature_extraction import text as extraction

    spaced = (" ".join(rjieba.cut_for_search(text)) if HAN.search(text, 0, 200) else text for text in texts)
    return extraction.TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(spaced)


def merge_heights(vectors: np.ndarray) -> Any:
    import fastcluster
    from scipy.spatial.distance import squareform

    distances = squareform(vectors @ vectors.T, checks=False).astype(np.float64)
    np.subtract(1, distances, out=distances)
    return fastcluster.linkage(distances, "average", preserve_input=False)[:, 2]


if __name__ == "__main__":
    peer, path = sys.argv[1:]
    if peer == "fastcluster":
        result = merge_heights(np.load(path))
    else:
        rows = map(json.loads, Path(path).read_bytes().splitlines())
        result = groups(peer, [f"{row.get('title') or ''}\n{row.get('body') or ''}" for row in rows])
    print(json.dumps(np.asarray(result).tolist()))
