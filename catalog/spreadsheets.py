"""Writing CSV in which no cell runs as a formula when a spreadsheet opens it."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

FORMULA = r"'*\s*[=+\-@＝＋－＠]"
"""How a cell that needs a guarding apostrophe starts. It takes in cells that already look guarded,
so that an import can always remove exactly one."""

_STARTS_FORMULA = re.compile(FORMULA).match
_NEEDS_QUOTES = re.compile('[",\r\n]').search


class Writable(Protocol):
    def write(self, text: str, /) -> Any: ...


def as_text(cell: Any) -> Any:
    """The cell, behind an apostrophe if it is text that looks like a formula."""
    return f"'{cell}" if isinstance(cell, str) and _STARTS_FORMULA(cell) else cell


def write_csv(out: Writable, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write to a text file or an `HttpResponse`. Pass numbers as numbers, and None for nothing."""
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(map(as_text, row) for row in rows)


def csv_cell(text: str) -> str:
    """Text as `write_csv` would write it, for those who put lines together themselves."""
    text = as_text(text)
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES(text) else text
