"""Take out of each embedding what all news in its language has in common."""

import numpy as np

from topics.clustering.space import unit

SAMPLE = 1500
SAME_STORY = 0.55
PRIOR_WEIGHT = 12


def language_means(vectors: np.ndarray, languages: np.ndarray, priors: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The mean vector of each language, and under "" that of any other.

    Each story counts once, however many articles it has, and `priors` stand in for a dozen more. A plain mean would,
    on a day of one story, be that story, and subtracting it would leave its articles with nothing in common.
    """
    means = dict(priors)
    for language in np.unique(languages).tolist():
        rows = np.flatnonzero(languages == language)
        sample = vectors[rows[:: -(-len(rows) // SAMPLE)]].astype(np.float32)
        prior = priors.get(language, priors[""])
        about_prior = unit(sample - prior)
        weights = 1 / np.maximum((about_prior @ about_prior.T > SAME_STORY).sum(axis=1), 1)
        means[language] = ((weights @ sample + PRIOR_WEIGHT * prior) / (weights.sum() + PRIOR_WEIGHT)).astype("f4")
    return means


def centred(vectors: np.ndarray, languages: np.ndarray, means: dict[str, np.ndarray]) -> np.ndarray:
    """The vectors less their language's mean, not yet scaled to unit length."""
    result = vectors.astype(np.float32)
    for language in np.unique(languages).tolist() if means else ():
        result[languages == language] -= means.get(language, means[""])
    return result
