"""Array types, and the flat form in which prepared arrays are stored and shared."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Seeds = NDArray[np.uint64]

Prepared = dict[str, NDArray[Any]]
"""What an algorithm's `prepare` returns: named arrays and nothing else, so it can be saved."""

Arrays = TypeVar("Arrays", bound=NamedTuple)


def pack(prefix: str, arrays: NamedTuple) -> Prepared:
    return {f"{prefix}.{name}": np.asarray(value) for name, value in arrays._asdict().items()}


def unpack(prefix: str, kind: type[Arrays], prepared: Prepared) -> Arrays:
    """The reverse of `pack`. Numbers, stored as arrays of no dimension, are numbers again."""
    arrays = (prepared[f"{prefix}.{name}"] for name in kind._fields)
    return kind._make(array if array.ndim else array.item() for array in arrays)
