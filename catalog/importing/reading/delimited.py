"""CSV and TSV, a few megabytes at a time."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import polars as pl

from catalog.importing import limits
from catalog.importing.options import Options
from catalog.importing.reading import sheets
from catalog.importing.reading.sheets import Sheet
from catalog.importing.report import UnreadableError
from catalog.importing.schema import LINE

SEPARATORS = ",\t;| "
CHUNK = 4_000_000
LONGEST_LINE = 1_000_000


def read_delimited(file: BinaryIO, options: Options) -> Iterator[Sheet]:
    texts = _texts(file, options.codec)
    done, start = next(texts, (1.0, ""))
    first = start.split("\n", sheets.HEADER_WITHIN)[:-1]
    separators = SEPARATORS if options.columns else SEPARATORS.strip(" ")
    layouts = [
        [next(csv.reader([line[:100_000]], delimiter=s, skipinitialspace=True)) for line in first]
        for s in separators
    ]
    is_text = "\0" not in start[:100].partition("\n")[0]
    if not (found := is_text and sheets.find_header(layouts, options)):
        raise sheets.no_header(first)
    layout, skipped, header = found
    body = chain([(done, start.split("\n", skipped)[-1])], texts)
    yield Sheet(header, _chunks(body, separators[layout], len(header), skipped + 1))


def _texts(file: BinaryIO, codec: str) -> Iterator[tuple[float, str]]:
    """Pieces that end where a row does, with every kind of line end made a line feed."""
    size = limits.size_of(file)
    text = io.TextIOWrapper(file, codec)
    try:
        while piece := text.read(CHUNK):
            lines = [piece, text.readline(LONGEST_LINE)]
            if len(lines[1]) == LONGEST_LINE:
                raise UnreadableError(f"has a line over the limit of {LONGEST_LINE:,} characters.")
            quotes = sum(line.count('"') for line in lines)
            while quotes % 2 and len(lines) < 1000 and lines[-1].endswith("\n"):
                lines.append(text.readline(LONGEST_LINE))  # A quoted cell may run over lines.
                quotes += lines[-1].count('"')
            yield file.tell() / size, "".join(lines).removesuffix("\n") + "\n"
    finally:
        if not file.closed:
            text.detach()


def _chunks(
    texts: Iterator[tuple[float, str]], separator: str, width: int, line: int
) -> Iterator[tuple[float, pl.DataFrame]]:
    for done, text in texts:
        if text:
            yield done, _rows(text, separator, width, line)
            line += text.count("\n")


def _rows(text: str, separator: str, width: int, first_line: int) -> pl.DataFrame:
    unclosed: list[int] = []
    lines = pl.Series([text]).str.split("\n").explode()
    cells = lines.str.count_matches(separator, literal=True).to_numpy() + 1
    most = int(cells.max())
    if quoted := '"' in text:
        text, unclosed = _well_quoted(text, separator)
    places = [str(n) for n in range(min(max(most, width + quoted), width + sheets.MOST_COLUMNS))]
    source = f"{separator.join(places)}\n{text}".encode(errors="replace")
    rows = pl.read_csv(source, separator=separator, infer_schema=False, truncate_ragged_lines=True)
    line = pl.int_range(first_line, first_line + pl.len(), dtype=pl.UInt32)
    if quoted:
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        line += breaks.cum_sum() - breaks
    if "'" in text:
        rows = sheets.unguarded(rows)
    rows = rows.with_columns(line.alias(LINE))
    # Some programs leave off a row's empty last cells, but one cell of many is a note or a stump.
    lone = (cells == 1).nonzero()[0].tolist() if width > 2 else []
    place, first = pl.col(LINE) - first_line, pl.col("0")
    fault = (
        pl.when(place.is_in(unclosed))
        .then(pl.lit("opens a quotation that is never closed."))
        .when(place.is_in(lone), first.str.contains(r"\A[^\n]*\S[^\n]*\z"))
        .then(pl.lit(f"has one cell, where the header has {width}."))
    )
    rows = rows.with_columns(fault.alias(sheets.FAULT))
    return sheets.with_overflow(rows, width)


def _well_quoted(text: str, separator: str) -> tuple[str, list[int]]:
    """The text with quotes that are part of a name, as in 12" Mix, quoted in their turn.

    Also the lines, from 0, on which a cell opens a quotation that nothing closes.
    """
    ends, quoted = f"{separator}\n", r'"[^"]*(?:""[^"]*)*"'
    if pl.Series([text]).str.contains(rf'\A(?:(?:{quoted}|[^"{ends}]*)[{ends}])*\z').item():
        return text, []
    pad, unclosed, line, seen = " *" * (separator != " "), [], 0, 0

    def repaired(cell: re.Match[str]) -> str:
        nonlocal line, seen
        if cell[1]:
            return cell[1]
        if separator != "\t" and cell[0].startswith('"') and cell[0].count('"') == 1:
            line, seen = line + text.count("\n", seen, cell.start()), cell.start()
            unclosed.append(line)
        return '"{}"'.format(cell[0].replace('"', '""'))

    cells = rf'(?<![^{ends}])(?:{pad}({quoted}){pad}(?=[{ends}])|[^"{ends}]*"[^{ends}]*)'
    return re.sub(cells, repaired, text), unclosed
