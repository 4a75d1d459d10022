"""A day on a flat map."""

import numpy as np
from sklearn.manifold import TSNE
from sklearn.utils.extmath import randomized_svd

DIMENSIONS = 48
PERPLEXITY = 25
STEPS = 400
FEWEST_FOR_TSNE = 10


def lay_out(points: np.ndarray) -> np.ndarray:
    """(n, 2) places from 0 to 1, by t-SNE on the main components. Two components alone show one blur."""
    centred = points - points.mean(axis=0)
    axes, strengths, _ = randomized_svd(centred, min(DIMENSIONS, *centred.shape), random_state=0)
    components = axes * strengths
    if len(points) < FEWEST_FOR_TSNE or min(components.shape) < 2 or strengths[0] < 1e-4:
        places = np.pad(components, ((0, 0), (0, 2)))[:, :2]
    else:
        perplexity = min(PERPLEXITY, len(points) / 4)
        places = TSNE(perplexity=perplexity, max_iter=STEPS, angle=0.8, random_state=0).fit_transform(components)
    return 0.5 + (places - (places.min(axis=0) + places.max(axis=0)) / 2) / np.maximum(np.ptp(places, axis=0), 1e-4)
