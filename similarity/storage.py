"""A run's prepared arrays in Django's storage, where every worker and web server can read them."""

from contextlib import suppress
from functools import lru_cache
from tempfile import TemporaryFile
from typing import cast
from uuid import uuid4

import numpy as np
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from similarity.engine.arrays import Ints, Prepared

FOLDER = "snapshots"
MISSING_SNAPSHOT = "Its snapshot is not in storage. Every machine needs the same SEGUE_STORAGE."


def save_prepared(run_id: int, prepared: Prepared) -> str:
    """Store the arrays under a name that no other attempt uses, and return it."""
    name = f"{FOLDER}/{run_id}-{uuid4().hex}.npz"
    with TemporaryFile(dir=settings.SEGUE_HOME) as file:
        np.savez(file, allow_pickle=False, **prepared)
        try:
            return default_storage.save(name, File(file))
        except OSError:
            default_storage.delete(name)  # On a full disk, this makes room to record the failure.
            raise


@lru_cache(maxsize=2)
def load_prepared(name: str) -> Prepared:
    with default_storage.open(name) as file, np.load(file) as arrays:
        return dict(arrays)


def load_ids(name: str) -> Ints:
    with default_storage.open(name) as file, np.load(file) as arrays:
        return cast(Ints, arrays["ids"])


def stored_snapshots() -> dict[str, int]:
    """Each stored name, and the id of its run."""
    with suppress(FileNotFoundError):
        names = default_storage.listdir(FOLDER)[1]
        runs = {f"{FOLDER}/{name}": name.partition("-")[0] for name in names}
        return {name: int(run) for name, run in runs.items() if run.isdecimal()}
    return {}
