"""Reading numbers, times and lists from cells, as people and spreadsheets write them."""

from collections.abc import Callable

import polars as pl

from catalog.importing import schema
from catalog.importing.schema import LINE, Table

_YES = ("1", "true", "t", "yes", "y", "x", "on")
_NO = ("0", "false", "f", "no", "n", "off")
_TIME_FORMATS = (
    *("%Y-%m-%d %H:%M:%S%.f%#z", "%Y-%m-%d %H:%M%#z", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M"),
    *("%Y-%m-%d", "%d %b %Y %H:%M", "%d %b %Y %H:%M:%S", "%b %d %Y %H:%M", "%d.%m.%Y %H:%M"),
    *("%d.%m.%Y %H:%M:%S", "%d %b %Y", "%d.%m.%Y"),
)
_SINCE_1970 = r"^(\d{9,13}([.,]\d+)?|\d{1,3}([,.\s]\d{3}){3,4})$"
_SECONDS_UNTIL = 10**11
"""A larger count since 1970 is in milliseconds."""


def number(text: pl.Expr) -> pl.Expr:
    plain = text.str.replace(",", ".", literal=True).str.replace("−", "-", literal=True)
    value = plain.cast(pl.Float64, strict=False)
    return pl.when(value.is_finite()).then(value)


def whole_number(text: pl.Expr) -> pl.Expr:
    """A count, where a mark before three digits can only be grouping the thousands."""
    grouped = text.str.contains(r"^[1-9]\d{0,2}([,.'’\s]\d{3})+([.,]0{1,2})?$")
    digits = text.str.replace(r"[.,]0{1,2}$", "").str.replace_all(r"\D", "")
    return number(pl.when(grouped).then(digits).otherwise(text))


def _place(text: pl.Expr) -> pl.Expr:
    return number(text.str.replace(r"\s*(/|of)\s*\d+$", ""))  # As in "3/12".


def _year(text: pl.Expr) -> pl.Expr:
    in_date = text.str.extract(r"(?:^|\D)(\d{4})(?:\D|$|[01]\d[0-3]\d$)")
    return pl.coalesce(in_date.cast(pl.Float64, strict=False), pl.when(number(text) == 0).then(0))


def _duration(text: pl.Expr) -> pl.Expr:
    # A spreadsheet stores a length as a time on its first day.
    parts = text.str.extract_groups(r"^(?:1899-12-3[01] )?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$")
    hours, minutes, seconds = (number(parts.struct[place]) for place in range(3))
    return pl.coalesce(number(text), 3600 * hours.fill_null(0) + 60 * minutes + seconds)


def _flag(text: pl.Expr) -> pl.Expr:
    meanings = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
    return text.str.to_lowercase().replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def times(texts: pl.Series) -> pl.Series:
    """Times in UTC, from counts since 1970 or from dates whose order of parts is certain."""
    text = pl.first()
    count = whole_number(pl.when(text.str.contains(_SINCE_1970)).then(text))
    micro = pl.when(count < _SECONDS_UNTIL).then(count * 1e6).otherwise(count * 1e3).round()
    found = texts.to_frame().select(micro.cast(pl.Int64).cast(pl.Datetime("us"))).to_series()
    if found.null_count() == texts.null_count():
        return found
    tidy = texts.str.replace(r"^(\d{4})/(\d\d?)/", "${1}-${2}-").str.replace(r"(\d)T(\d)", "$1 $2")
    tidy = tidy.str.replace(r"\s*(Z|UTC)$", "").str.replace(",", "", literal=True)
    tidy = tidy.to_frame().select(pl.when(text.str.contains(r"\d{4}")).then(text)).to_series()
    for pattern in _TIME_FORMATS:
        if found.null_count() > texts.null_count():
            parsed = tidy.str.to_datetime(pattern, time_unit="us", strict=False)
            parsed = parsed.dt.replace_time_zone(None)
            found = found.fill_null(
                parsed.set(~parsed.dt.year().is_between(1900, 9999).fill_null(True), None)
            )
    return found


def tag_list(text: pl.Expr) -> pl.Expr:
    """The tags in a cell. Commas part them only where no semicolon or bar does."""
    bracketed = text.str.contains(r"^(\[.*\]|\{.*\})$")  # As JSON, Python or PostgreSQL print one.
    inner = text.str.slice(1, text.str.len_chars().cast(pl.Int64) - 2)
    quoted = inner.str.extract_all(r"""\s*"[^"]*"|\s*'[^']*'|[^,]+""")
    unquoted = quoted.list.eval(pl.element().str.strip_chars().str.strip_chars("\"'"))
    parted = pl.when(text.str.contains("[;|\n]")).then(text.str.extract_all("[^;|\n]+"))
    return pl.when(bracketed).then(unquoted).otherwise(parted.otherwise(text.str.split(",")))


_Parser = tuple[Callable[[pl.Expr], pl.Expr], str]
_PARSERS: dict[str, _Parser] = {
    **dict.fromkeys(("weight", "edited_weight", "rating"), (number, "is not a number.")),
    **dict.fromkeys(("count", "plays"), (whole_number, "is not a whole number.")),
    **dict.fromkeys(("disc_number", "track_number"), (_place, "is not a whole number.")),
    **dict.fromkeys(("year", "album_year"), (_year, "is not a year or a date with one.")),
    **dict.fromkeys(schema.FLAGS, (_flag, "is neither yes nor no.")),
    "duration": (_duration, "is not a length in seconds, or one such as 3:21."),
    "duration_ms": (lambda text: whole_number(text) / 1000, "is not a number of milliseconds."),
    "played_at": (
        lambda text: text.map_batches(times, pl.Datetime("us")),
        "is not a time that can be read only one way. Use the form 2024-05-31 18:30.",
    ),
}


def parse(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """Some of the table's rows, with their cells typed. It records those that cannot be."""
    names = [name for name in rows.columns if name in _PARSERS]
    typed = rows.with_columns(_PARSERS[name][0](pl.col(name)).alias(name) for name in names)
    for name in names:
        forgiven = table.forgiving and name in (*schema.DETAILS, "duration_ms")
        if typed[name].null_count() > rows[name].null_count() and not forgiven:
            unread = rows.select(LINE, name).filter(typed[name].is_null()).drop_nulls()
            table.reject(unread, name, _PARSERS[name][1])
    if "duration_ms" in names:
        lengths = [name for name in ("duration", "duration_ms") if name in names]
        typed = typed.with_columns(duration=pl.coalesce(lengths)).drop("duration_ms")
    return typed.cast({pl.String: pl.Categorical})  # Repeated ids then take four bytes each.
