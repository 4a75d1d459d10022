"""From articles to leaves: one vector for each distinct text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from topics.article import Article
from topics.build import numbered
from topics.clustering.space import Space, unit
from topics.config import Config
from topics.embedding.centring import centred, language_means
from topics.filler.examples import NEWS, examples
from topics.text.cleaning import Text, clean
from topics.text.copies import originals
from topics.text.language import languages
from topics.text.tfidf import Terms, tfidf, tokenise

Embed = Callable[[Sequence[str]], np.ndarray]

EMBEDDED_CHARACTERS = 400
EMBEDDING_WEIGHT = {"hybrid": 0.45, "sentence": 1.0, "tfidf": 0.0}
ACROSS_LANGUAGES = 1.0
LANGUAGE_TOLL = 0.1
# How high similarities run under each method, beside the default's.
SCALE = {"hybrid": 1.0, "sentence": 1.3, "tfidf": 0.75}


@dataclass(frozen=True, eq=False)
class Leaves:
    """`texts`, `languages` and `leaf` have an entry for each article, and the rest a row for each leaf.

    `first` is each leaf's earliest article. `embeddings` are raw, with no columns for `tfidf`; `points` are centred
    on `means` and of unit length.
    """

    texts: list[Text]
    languages: list[str]
    leaf: np.ndarray
    first: np.ndarray
    terms: Terms
    embeddings: np.ndarray
    points: np.ndarray
    means: dict[str, np.ndarray]

    @property
    def language(self) -> np.ndarray:
        return np.array(self.languages)[self.first]

    def place(self, embeddings: np.ndarray, spoken: list[str]) -> np.ndarray:
        """Other texts' embeddings as points among the leaves'."""
        return unit(centred(embeddings, np.array(spoken), self.means))


def to_leaves(articles: Sequence[Article], embed: Embed | None) -> Leaves:
    """`articles` come earliest first."""
    texts = clean(articles)
    spoken = languages([f"{text.headline} {text.opening[:200]}" for text in texts], [a.language for a in articles])
    tokens = tokenise(texts, spoken)
    first, leaf = np.unique(originals(texts, tokens), return_inverse=True)
    language = np.array(spoken)[first]
    terms = tfidf(tokens, first, numbered(language.tolist()))
    del tokens
    if embed is None:
        nothing = np.empty((len(first), 0), np.float32)
        return Leaves(texts, spoken, leaf, first, terms, nothing, nothing, {})
    embeddings = embed([embedded_text(texts[row]) for row in first.tolist()])
    means = language_means(embeddings, language, _priors(embed))
    return Leaves(texts, spoken, leaf, first, terms, embeddings, unit(centred(embeddings, language, means)), means)


def embedded_text(text: Text) -> str:
    return f"{text.headline}\n{text.opening}".strip()[:EMBEDDED_CHARACTERS]


def similarity_space(leaves: Leaves, config: Config) -> Space:
    """The classic linkages get one plain dot product, whatever the languages."""
    spoken = language_shares(leaves.language) if config.linkage == "news" else None
    return fused(leaves.points, leaves.terms.matrix, spoken, config.method)


def language_shares(languages: np.ndarray) -> np.ndarray:
    names, number = np.unique(languages, return_inverse=True)
    return np.eye(len(names), dtype=np.float32)[number]


def fused(points: np.ndarray, terms: sparse.csr_array, spoken: np.ndarray | None, method: str) -> Space:
    """Similarity is w x the embeddings' cosine + (1 - w) x the terms' cosine. Both come as unit rows."""
    weight = EMBEDDING_WEIGHT[method]
    space = Space.of(points * weight**0.5, terms * (1 - weight) ** 0.5 if weight < 1 else None)
    if method != "hybrid" or spoken is None or spoken.shape[1] == 1:
        return space
    return replace(space, languages=spoken, across=ACROSS_LANGUAGES / weight, toll=LANGUAGE_TOLL)


def _priors(embed: Embed) -> dict[str, np.ndarray]:
    """The mean of ordinary news, from the bundled examples."""
    headlines = [headline for headline, genre in examples().items() if genre == NEWS]
    vectors = embed(headlines).astype(np.float32)
    is_chinese = np.array([not headline.isascii() for headline in headlines])
    return {"": vectors.mean(axis=0), "en": vectors[~is_chinese].mean(axis=0), "zh": vectors[is_chinese].mean(axis=0)}
