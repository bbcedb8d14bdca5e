"""Opening a file, unpacking it, and choosing its reader."""

import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import fastexcel
import polars as pl

from catalog.importing import limits
from catalog.importing.options import Options
from catalog.importing.reading import structured
from catalog.importing.reading.delimited import read_delimited
from catalog.importing.reading.sheets import Sheet
from catalog.importing.report import UnreadableError, printable
from catalog.models.jobs import JobError

_READERS: dict[bytes, Callable[[BinaryIO, Options], Iterator[Sheet]]] = {
    b"PAR1": structured.read_parquet,
    b"PK\x03\x04": structured.read_workbook,
    b"\xd0\xcf\x11\xe0": structured.read_workbook,
}
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_DAMAGE = (
    *(EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, RecursionError),
    *(fastexcel.FastExcelError, pl.exceptions.PolarsError, pl.exceptions.PanicException),
)


@dataclass(frozen=True)
class Source:
    name: str  # As the person knows it.
    path: Path


@contextmanager
def sheets_of(source: Source, options: Options) -> Iterator[Iterator[Sheet]]:
    """The file's sheets. Whatever goes wrong while they are read is told with the file's name."""
    try:
        with ExitStack() as stack:
            file: BinaryIO = stack.enter_context(source.path.open("rb"))
            if not file.seekable():
                raise UnreadableError("is a pipe. Save what it sends to a file, and import that.")
            if _start(file).startswith(b"\x1f\x8b"):
                file = _unpacked(file, stack.enter_context(tempfile.TemporaryFile()))
            is_json = source.name.lower().removesuffix(".gz").endswith(_JSON_SUFFIXES)
            reader = structured.read_json if is_json else read_delimited
            if not (start := _start(file)):
                raise UnreadableError("is empty.")
            yield _READERS.get(start, reader)(file, options)
    except UnreadableError as error:
        raise _failure(source, str(error)) from None
    except UnicodeError:
        advice = "Name its encoding with --encoding, such as cp1252, latin-1 or utf-16."
        raise _failure(source, f"is not {options.encoding or 'UTF-8'} text. {advice}") from None
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0][:200]
        raise _failure(source, f"is damaged, or is not the table that it seems: {cause}") from None
    except OSError as error:
        raise _failure(source, f"cannot be read: {error.strerror or error}.") from None


def _failure(source: Source, message: str) -> JobError:
    return JobError(printable(f"{source.name} {message}"))


def _start(file: BinaryIO) -> bytes:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    return start


def _unpacked(packed: BinaryIO, file: BinaryIO) -> BinaryIO:
    with gzip.open(packed) as stream:
        while block := stream.read(limits.MEGABYTE):
            file.write(block)
            limits.check_unpacked(file.tell())
    return file
