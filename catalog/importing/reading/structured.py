"""Workbooks, JSON, JSON Lines and Parquet. Whatever their types, cells leave here as text."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import fastexcel
import polars as pl

from catalog.importing import limits
from catalog.importing.options import Options
from catalog.importing.reading import sheets
from catalog.importing.reading.formulas import broken_cells
from catalog.importing.reading.sheets import ROWS_PER_CHUNK, Sheet
from catalog.importing.report import UnreadableError
from catalog.importing.schema import LINE


def read_workbook(file: BinaryIO, options: Options) -> Iterator[Sheet]:
    """Every visible worksheet. One with no header that we know comes with none."""
    archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
    if archive:
        parts = archive.infolist()
        if not any(part.filename.startswith(("xl/", "content.xml")) for part in parts):
            raise UnreadableError("is a ZIP archive. Unpack it, and import the tables in it.")
        limits.check_loaded(sum(part.file_size for part in parts))
    file.seek(0)
    book = fastexcel.read_excel(file.read())
    for name in book.sheet_names:
        worksheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        cells = worksheet.to_polars()
        if worksheet.visible != "visible" or cells.is_empty():
            continue
        cells.columns = [str(place) for place in range(cells.width)]
        first = [list(row) for row in cells.head(sheets.HEADER_WITHIN).fill_null("").rows()]
        found = sheets.find_header([first], options)
        if not found and len(book.sheet_names) == 1:
            raise sheets.no_header([", ".join(filter(None, row)) for row in first])
        _, skipped, header = found or (0, 0, [])
        rows = sheets.unguarded(cells).with_row_index(LINE, 1)[skipped:]
        margin = worksheet.selected_columns[0].absolute_index
        broken = [
            cell._replace(place=cell.place - margin)
            for cell in (broken_cells(archive, name) if archive else ())
            if cell.line > skipped
        ]
        chunks = iter([(1.0, sheets.with_overflow(rows, len(header)))])
        yield Sheet(header, chunks, "row", name if len(book.sheet_names) > 1 else "", broken)


def read_parquet(file: BinaryIO, options: Options) -> Iterator[Sheet]:
    rows = pl.scan_parquet(file)
    count = rows.select(pl.len()).collect().item()
    limits.check_unpacked(count * len(rows.collect_schema()) * limits.BYTES_PER_CELL)
    yield _sheet(rows.with_row_index("\0", 1), count, "row")


def read_json(file: BinaryIO, options: Options) -> Iterator[Sheet]:
    """A list of records, an object that holds such lists, or a record on each line."""
    limits.check_loaded(limits.size_of(file))
    text = io.TextIOWrapper(io.BytesIO(file.read()), options.codec).read()
    try:
        document = json.loads(text, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise _invalid(error, error.lineno) from None
        yield _lines_sheet(pl.Series([text]).str.split("\n").explode(), "line")
        return
    for name, records in _lists_in(document):
        sheet = _lines_sheet(pl.Series(list(map(json.dumps, records)), dtype=pl.String), "record")
        sheet.name = name
        yield sheet


def _lists_in(document: Any) -> Iterable[tuple[str, list[Any]]]:
    if isinstance(document, dict):
        lists = {
            name: value
            for name, value in document.items()
            if isinstance(value, list) and value and isinstance(value[0], dict) and name != "tags"
        }
        if lists:
            return lists.items()
    return [("", document if isinstance(document, list) else [document])]


def _lines_sheet(lines: pl.Series, unit: str) -> Sheet:
    numbered = (
        lines.str.strip_chars()
        .to_frame("text")
        .with_row_index("\0", 1)
        .filter(pl.col("text") != "")
    )
    if numbered.is_empty():
        raise UnreadableError("is empty.")
    try:
        rows = pl.read_ndjson(
            numbered["text"].str.join("\n").item().encode(), infer_schema_length=None
        )
    except pl.exceptions.PolarsError:
        for number, line in numbered.iter_rows():  # The library does not say where.
            try:
                if not isinstance(json.loads(line), dict):
                    raise UnreadableError(f"has no JSON object at {unit} {number}.") from None
            except json.JSONDecodeError as error:
                raise _invalid(error, number) from None
        raise UnreadableError(
            "has a field that is a list in one record and an object in another, or a number that "
            "JSON does not allow. Give each field one form."
        ) from None
    return _sheet(rows.with_columns(numbered["\0"]).lazy(), rows.height, unit)


def _invalid(error: json.JSONDecodeError, line: int) -> UnreadableError:
    return UnreadableError(f"is not valid JSON at line {line}, column {error.colno}: {error.msg}.")


def _sheet(rows: pl.LazyFrame, count: int, unit: str) -> Sheet:
    """Rows that are numbered in the column "\\0", which no file's own name can clash with."""
    types = rows.collect_schema()
    nested = next((name for name, dtype in types.items() if _is_weighted_tags(name, dtype)), None)
    if nested:  # "tags": [{"name": "jazz", "count": 3}, …] becomes a row for each tag.
        rows = rows.explode(nested).rename({nested: "tag"})
    cells = dict(_cells(rows.drop("\0").collect_schema().items()))
    named = [cell.alias(str(place)) for place, cell in enumerate(cells.values())]
    table = rows.select(pl.col("\0").alias(LINE), *named)

    def chunks() -> Iterator[tuple[float, pl.DataFrame]]:
        for chunk in table.collect_batches(chunk_size=ROWS_PER_CHUNK):
            if chunk.height:
                yield chunk[LINE][-1] / max(count, chunk[LINE][-1]), chunk

    return Sheet(list(cells), chunks(), unit)


def _is_weighted_tags(name: str, dtype: pl.DataType) -> bool:
    return name.lower() == "tags" and isinstance(dtype, pl.List) and dtype.inner == pl.Struct


def _cells(
    fields: Iterable[tuple[str, Any]], parent: pl.Expr | None = None, prefix: str = ""
) -> Iterator[tuple[str, pl.Expr]]:
    """Each field as text or a list of texts. Those inside an object are named "outer.inner"."""
    for place, (name, dtype) in enumerate(fields):
        cell = pl.col(name) if parent is None else parent.struct[place]
        if isinstance(dtype, pl.Struct):
            yield from _cells(dtype.to_schema().items(), cell, f"{prefix}{name}.")
        elif isinstance(dtype, pl.List | pl.Array):
            inner: Any = dtype.inner
            texts = cell.cast(pl.List(inner)).list.eval(_text(pl.element(), inner))
            yield prefix + name, texts
        else:
            yield prefix + name, _text(cell, dtype)


def _text(cell: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.Struct) and "name" in dtype.to_schema():
        return _text(cell.struct.field("name"), pl.String())
    if dtype.is_nested() or dtype == pl.Binary:
        return pl.when(False).then(cell.is_null().cast(pl.String))
    if dtype.is_float():  # Whole numbers with gaps among them are often stored as floats.
        return cell.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if dtype.is_decimal():
        return cell.cast(pl.String).str.replace(r"\.0+$|(\.\d*[1-9])0+$", "$1")
    if dtype == pl.Duration:
        return (cell.dt.total_milliseconds() / 1000).cast(pl.String)
    return cell.cast(pl.String)
