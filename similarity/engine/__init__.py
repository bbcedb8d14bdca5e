"""Arrays in, arrays out. Nothing here needs Django or Celery.

`tag_neighbors` and `rating_neighbors` load on first use, so that code which only reads stored
lists does not pay for importing Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from similarity.engine.matrices import rating_neighbors, tag_neighbors

__all__ = ["rating_neighbors", "tag_neighbors"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("similarity.engine.matrices"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
