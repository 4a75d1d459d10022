"""Where a curve stops being steep."""

import numpy as np
from numpy.typing import ArrayLike


def knee(curve: ArrayLike) -> int:
    """The index of the point that sags furthest below the straight line between the curve's ends.

    Serves a falling curve (sum of squares against K) and a rising one (sorted neighbour distances) alike, whatever
    its units. A curve that never sags gives 0.
    """
    values = np.asarray(curve, dtype=np.float64)
    if len(values) < 3:
        return 0
    sag = np.linspace(values[0], values[-1], len(values)) - values
    return int(sag.argmax()) if sag.max() > 1e-9 * np.ptp(values) else 0
