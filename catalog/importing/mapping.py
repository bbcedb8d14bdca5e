"""From a sheet to a typed table: its columns mapped, its cells parsed and its scales converted."""

import polars as pl

from catalog.importing import headers, parsing, schema
from catalog.importing.exports import EXPORTS, Export
from catalog.importing.headers import Places, plain
from catalog.importing.options import Options, scale_in
from catalog.importing.reading.sheets import FAULT, OVERFLOW, Sheet
from catalog.importing.report import FileReport, UnreadableError, rows_in_words
from catalog.importing.scales import rescale
from catalog.importing.schema import LINE, Table
from catalog.importing.session import Watcher

_TOTALS = ("total", "totals", "grand total", "sum")
_PERSONAL = ("rating", "plays", "played_at")


class Mapping:
    """How one sheet's columns become ours."""

    def __init__(self, sheet: Sheet, options: Options) -> None:
        self.sheet, self.options = sheet, options
        names = [plain(name) for name in sheet.header]
        self.export = next((e for e in EXPORTS if set(map(plain, e.signature)) <= set(names)), None)
        if self.export:
            self.places = _declared(self.export, names, options)
            self.places |= headers.chosen_places(sheet.header, options)
        else:
            self.places = headers.map_columns(sheet.header, options)

    def read(self, name: str, watcher: Watcher, *, alone: bool) -> tuple[Table, FileReport]:
        """`alone` says that the import has no other file."""
        header = self.sheet.header
        used = [(header[place], ours) for ours, places in self.places.items() for place in places]
        theirs = {ours: name for name, ours in reversed(used)}
        table = Table(pl.DataFrame(), name, self.sheet.unit, theirs, forgiving=bool(self.export))
        listener = self._listener(alone)
        self._reject_broken_cells(table)
        frames, count = [], 0
        for done, chunk in self.sheet.chunks:
            watcher(done, f"reading {name}")
            rows = self._mapped(table, chunk)
            count += rows.height
            frames.append(parsing.parse(table, self._adjusted(rows, listener)))
        table.frame = pl.concat(frames) if frames else pl.DataFrame(schema={LINE: pl.UInt32})
        notes = [f"read as {self.export.name}"] if self.export else []
        if self.export and count > table.frame.height:
            left = rows_in_words(count - table.frame.height)
            notes.append(f"left out {left}: {self.export.left_out}")
        self._rescale(table)
        taken = {place for places in self.places.values() for place in places}
        ignored = [name for place, name in enumerate(header) if name and place not in taken]
        used.sort(key=lambda pair: header.index(pair[0]))
        return table, FileReport(name, count, used, ignored, notes)

    def _listener(self, alone: bool) -> str:
        """The listener to give to every row, if any."""
        personal = [name for name in _PERSONAL if name in self.places]
        if "listener" in self.places and not self.export:
            if self.options.listener and alone:
                raise UnreadableError("names its own listeners, so leave out --listener.")
            return ""
        if personal and not self.options.listener and "listener" not in self.places:
            theirs = self.sheet.header[self.places[personal[0]][0]]
            raise UnreadableError(
                f"has “{theirs}”, but does not say whose. Name the listener with --listener NAME, "
                f"map the column with --column listener=THEIRS, or add --ignore {plain(theirs)}."
            )
        return self.options.listener if personal or alone else ""

    def _reject_broken_cells(self, table: Table) -> None:
        if not self.sheet.broken:
            return
        types = {LINE: pl.UInt32, "place": pl.Int64, "shown": pl.String, "message": pl.String}
        cells = pl.DataFrame(list(self.sheet.broken), types, orient="row")
        cells = cells.filter(~pl.col("shown").is_in(list(map(str.strip, self.options.missing))))
        for ours, places in self.places.items():
            used = cells.filter(pl.col("place").is_in(places)).rename({"shown": ours})
            table.reject(used, ours, pl.col("message"))

    def _mapped(self, table: Table, chunk: pl.DataFrame) -> pl.DataFrame:
        """The chunk's rows under our names, without those that are blank or repeat the header."""
        header, last = self.sheet.header, len(self.sheet.header) - 1
        if FAULT in chunk.columns:
            table.reject(chunk.drop_nulls(FAULT), "", pl.col(FAULT))
        ragged = next((n for n in schema.TAG_LISTS if last in self.places.get(n, ())), None)
        if OVERFLOW in chunk.columns and not ragged:
            extra = chunk.select(LINE, pl.col(OVERFLOW).alias("")).drop_nulls()
            advice = "Is a name with the separator in it not in quotes?"
            table.reject(
                extra, "", f"lies beyond the {len(header)} columns of the header. {advice}"
            )
        columns = {}
        for ours, places in self.places.items():
            cells = [self._cell(chunk, str(place), ours in schema.TAG_LISTS) for place in places]
            if ours == ragged and OVERFLOW in chunk.columns:  # A column for each further tag.
                cells.append(self._cell(chunk, OVERFLOW, listed=True))
            columns[ours] = (pl.concat_list if ours in schema.TAG_LISTS else pl.coalesce)(cells)
        rows = chunk.lazy().select(LINE, **columns).collect()
        texts = [name for name in columns if name not in schema.TAG_LISTS]
        filled = [pl.col(name).is_not_null() for name in texts]
        filled += [pl.col(name).list.len() > 0 for name in columns if name in schema.TAG_LISTS]
        kept = pl.any_horizontal(filled)
        if len(texts) > 1:
            kept &= pl.any_horizontal(pl.col(n).ne_missing(table.headers[n]) for n in texts)
        rows = rows.filter(kept)
        _reject_totals(table, rows.tail(1), [name for name in texts if name in schema.TEXTS])
        return rows

    def _cell(self, chunk: pl.DataFrame, place: str, listed: bool) -> pl.Expr:
        def tidied(text: pl.Expr) -> pl.Expr:
            text = text.str.strip_chars()
            return pl.when(~text.is_in(["", *map(str.strip, self.options.missing)])).then(text)

        cell, is_list = pl.col(place), chunk.schema[place] == pl.List
        if not listed:
            return tidied(cell.list.join(", ") if is_list else cell)
        tags = cell if is_list else parsing.tag_list(tidied(cell))
        return tags.list.eval(tidied(pl.element())).list.drop_nulls().fill_null([])

    def _adjusted(self, rows: pl.DataFrame, listener: str) -> pl.DataFrame:
        if export := self.export:
            absent = (export.columns | export.scratch).keys() - self.places
            rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
            rows = rows.filter(export.keep).with_columns(list(export.adjust))
            rows = rows.drop({*export.scratch, *absent})
        return rows.with_columns(listener=pl.lit(listener)) if listener else rows

    def _rescale(self, table: Table) -> None:
        told = {"rating": self.options.scale, "weight": self.options.weight_scale}
        for name, text in told.items():
            if table.has(name):
                # What a file says of itself comes first, since an option is for all the files.
                own = headers.scale_of(table.headers[name]) or (self.export and self.export.scale)
                rescale(table, name, own or scale_in(text))


def _reject_totals(table: Table, last: pl.DataFrame, texts: list[str]) -> None:
    """A spreadsheet's last row may be its sums, which would become an item called "Total"."""
    for row in last.rows(named=True) if len(texts) > 1 else ():
        filled = [name for name in texts if row[name]]
        if len(filled) == 1 and row[filled[0]].lower().rstrip(":") in _TOTALS:
            table.reject(last, filled[0], "looks like a row of sums.")


def _declared(export: Export, names: list[str], options: Options) -> Places:
    ignored = set(map(plain, options.ignore))
    places = {
        ours: [names.index(name) for name in map(plain, theirs) if name in set(names) - ignored]
        for ours, theirs in (export.columns | export.scratch).items()
    }
    return {ours: found for ours, found in places.items() if found}
