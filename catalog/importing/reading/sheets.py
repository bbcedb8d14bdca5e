"""What every format is read into."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from catalog.importing.headers import describes, familiarity
from catalog.importing.options import Options
from catalog.importing.report import UnreadableError
from catalog.spreadsheets import FORMULA

OVERFLOW = "overflow"
"""A column of the cells that a row has beyond its header, joined by semicolons."""

FAULT = "fault"
"""A column of what a reader found wrong with a whole row."""

HEADER_WITHIN = 50
MOST_COLUMNS = 1000
ROWS_PER_CHUNK = 250_000


class BrokenCell(NamedTuple):
    """A cell that was read as empty, but is not."""

    line: int
    place: int
    shown: str
    message: str


@dataclass
class Sheet:
    header: list[str]
    chunks: Iterator[tuple[float, pl.DataFrame]]
    """How far through the file each reaches, and its rows: `LINE`, and "0", "1"… for the cells."""
    unit: str = "line"
    name: str = ""  # Of a worksheet, where a workbook has several.
    broken: Sequence[BrokenCell] = ()


def find_header(
    layouts: Sequence[Sequence[list[str]]], options: Options
) -> tuple[int, int, list[str]] | None:
    """Which way of splitting the first rows is right, how many to pass over, and the header.

    The header is the row with most names that we know, so a title above it does no harm.
    """
    known, layout, line = min(
        (
            (-familiarity(cells, options), layout, line)
            for layout, rows in enumerate(layouts)
            for line, cells in enumerate(rows)
        ),
        default=(0, 0, 0),
    )
    header = _trimmed(layouts[layout][line]) if known else []
    if not (given := options.given_header):
        return (layout, line + 1, header) if known else None
    if -known > max(1, len(header) // 2):  # This file has a header after all.
        return layout, line + 1, given if describes(given, header) else header
    fits = [sum(len(_trimmed(cells)) == len(given) for cells in rows) for rows in layouts]
    widths = [sum(map(len, rows)) for rows in layouts[:-1]] or [0]
    return fits.index(max(fits)) if max(fits) else widths.index(max(widths)), 0, given


def no_header(first: Sequence[str]) -> UnreadableError:
    if not (start := next(filter(str.strip, first), "")):
        return UnreadableError("is empty.")
    if "\0" in start:
        return UnreadableError("is not text in this encoding. Try --encoding utf-16.")
    return UnreadableError(
        f"has no header with a column that Segue knows. It starts “{start[:100]}”. Map its columns "
        "with --column OURS=THEIRS or, if it has no header, name them with --columns a,b,c."
    )


def unguarded(rows: pl.DataFrame) -> pl.DataFrame:
    """Without the apostrophes that keep a spreadsheet from running text as a formula."""
    return rows.select(pl.all().str.replace(f"^'({FORMULA})", "$1"))


def with_overflow(rows: pl.DataFrame, width: int) -> pl.DataFrame:
    """Fold the cells beyond `width` into one column."""
    extra = [name for name in rows.columns if name.isdecimal() and int(name) >= width]
    if filled := [name for name in extra if rows[name].null_count() < rows.height]:
        joined = pl.concat_str(filled, separator=";", ignore_nulls=True).str.strip_chars("; \t")
        rows = rows.with_columns(joined.replace("", None).alias(OVERFLOW))
    lacking = [str(place) for place in range(width) if str(place) not in rows.columns]
    return rows.drop(extra).with_columns(pl.lit(None, pl.String).alias(name) for name in lacking)


def _trimmed(cells: list[str]) -> list[str]:
    names = [cell.strip().strip("\ufeff") for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names
