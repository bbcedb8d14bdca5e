"""How large a file may be. docs/importing.md states these."""

import os
from typing import BinaryIO

from catalog.importing.report import UnreadableError

MEGABYTE = 1_000_000
MOST_UPLOADED = 500 * MEGABYTE
MOST_UNPACKED = 2000 * MEGABYTE
MOST_LOADED = 1000 * MEGABYTE
"""For JSON and workbooks, which are read whole."""

BYTES_PER_CELL = 4


def size_of(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED:
        limit = MOST_UNPACKED // MEGABYTE
        raise UnreadableError(f"unpacks to more than the limit of {limit:,} MB. Split it.")


def check_loaded(size: int) -> None:
    if size > MOST_LOADED:
        limit = MOST_LOADED // MEGABYTE
        raise UnreadableError(
            f"holds more than {limit:,} MB, the limit for JSON and workbooks. Split it, or use CSV."
        )
