"""The tag formulas term by term, to show a person where a score comes from."""

import numpy as np
from numpy.typing import ArrayLike

from similarity.engine.arrays import Doubles
from similarity.engine.parameters import Parameters, TagParameters


def tag_score_parts(source: ArrayLike, candidate: ArrayLike, params: Parameters) -> Doubles:
    """Each tag's part of the score, from its two weights (0 to 20, and 0 where it is absent).

    The parts sum to the score. It is the draft's if `params` has no a and b.
    """
    x, y = np.asarray(source, np.float64), np.asarray(candidate, np.float64)
    if not isinstance(params, TagParameters):
        return (20 - abs(x - y)) * x / 20 + np.minimum(0, y - x) * (1 - y / 20) ** 4
    x, y = x / 20, y / 20
    lacking, extra = np.minimum(0, (y - x) ** 3), np.minimum(0, (x - y) ** 3)
    parts: Doubles = np.sqrt(x * y) + params.a * lacking + params.b * extra
    return parts
