"""Tidying a typed table's values, and finding the rows that cannot be written."""

import polars as pl

from catalog.importing import schema
from catalog.importing.schema import LINE, Number, Table, Text

_EDGES = "^[\\s\u200b\ufeff]+|[\\s\u200b\ufeff]+$"
_UNSEEN = r"[\x01-\x08\x0e-\x1f\x7f]"  # What other systems leave of quotes and dashes they mangled.
_FORMS = {
    "mbid": (r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", "is not a MusicBrainz id."),
    "isrc": (r"^[A-Z0-9]{5}[0-9]{7}$", "is not an ISRC, which looks like GBAYE0601498."),
    "url": (r"(?i)^https?://[^\s/]", "is not an http or https address."),
}
_FORGIVEN = (*schema.DETAILS, "isrc", *(name for name in schema.TEXTS if name.endswith("mbid")))


def validate(table: Table) -> None:
    """Give the table's columns their final types and spellings, and record its bad rows."""
    if unknown := set(table.frame.columns) - {LINE, *schema.TYPES}:
        raise ValueError(f"A table cannot have the columns {sorted(unknown)}.")
    for name in table.frame.columns:
        if name in schema.TEXTS:
            _check_text(table, name, schema.TEXTS[name])
        elif name in schema.NUMBERS:
            _check_number(table, name, schema.NUMBERS[name])
        elif name in schema.TAG_LISTS:
            _check_list(table, name)
        elif name != LINE:
            table.frame = table.frame.cast({name: schema.TYPES[name]})
    if table.has("audio"):
        _check_audio(table)
    table.drop_bad_rows()
    _check_rows(table)
    table.drop_bad_rows()


def _tidied(text: pl.Expr, rule: Text) -> pl.Expr:
    if rule.form == "name":
        text = text.str.replace_all(_UNSEEN, "")
    text = text.str.normalize("NFC").str.replace_all(_EDGES, "")
    if rule.form == "name":
        text = text.str.replace_all(r"\s{2,}|[^\S ]", " ")
    elif rule.form == "mbid":
        text = text.str.to_lowercase()
    elif rule.form == "isrc":
        text = text.str.to_uppercase().str.replace_all(r"[\s\-]", "")
    elif rule.form == "url":
        text = text.str.replace_all(" ", "%20", literal=True)
    return text.replace("", None)


def _fault(text: pl.Expr, rule: Text) -> pl.Expr:
    """What is wrong with a tidied value, or null."""
    pattern, message = _FORMS.get(rule.form, ("", ""))
    return (
        pl.when(~text.str.contains(pattern))
        .then(pl.lit(message))
        .when(text.str.len_chars() > rule.longest)
        .then(pl.lit(f"is longer than the limit of {rule.longest:,} characters."))
        .when(text.str.contains(r"[\x00-\x1f]"))
        .then(pl.lit("has a control character in it."))
    )


def _check_text(table: Table, name: str, rule: Text) -> None:
    # Each distinct value is looked at once, however many millions of rows repeat it.
    if table.frame.schema[name] != pl.Categorical:
        table.frame = table.frame.cast({name: pl.String})
    odd = (
        table.frame.lazy()
        .select(raw=pl.col(name).unique().cast(pl.String))
        .with_columns(tidy=_tidied(pl.col("raw"), rule))
        .with_columns(fault=_fault(pl.col("tidy"), rule))
        .filter(pl.col("raw").ne_missing(pl.col("tidy")) | pl.col("fault").is_not_null())
        .collect()
    )
    if odd.is_empty():
        return
    text, bad = pl.col(name).cast(pl.String), odd.drop_nulls("fault")
    if bad.height and not (table.forgiving and name in _FORGIVEN):
        rows = table.frame.select(LINE, text).filter(text.is_in(bad["raw"].implode()))
        table.reject(rows, name, text.replace(bad["raw"], bad["fault"]))
    good = odd.select(pl.when(pl.col("fault").is_null()).then("tidy")).to_series()
    tidied = text.replace(odd["raw"], good).cast(table.frame.schema[name])
    table.frame = table.frame.with_columns(tidied)


def _check_number(table: Table, name: str, rule: Number) -> None:
    number = pl.col(name).cast(pl.Float64)
    fits = number.is_between(rule.lowest, rule.highest)
    if rule.whole:
        fits &= number == number.floor()
    if not (table.forgiving and name in _FORGIVEN):
        kind = "whole number" if rule.whole else "number"
        message = f"is not a {kind} from {rule.lowest} to {rule.highest}."
        rows = table.frame.select(LINE, name).filter(~fits)
        table.reject(rows.with_columns(number_text(number)), name, message)
    if name.endswith("year"):
        fits &= number > 0  # The usual way to say that the year is unknown.
    table.frame = table.frame.with_columns(pl.when(fits).then(number).cast(schema.TYPES[name]))


def number_text(number: pl.Expr) -> pl.Expr:
    return number.cast(pl.String).str.strip_suffix(".0")


def _check_list(table: Table, name: str) -> None:
    rule = schema.TEXTS["tag"]
    lists = pl.col(name).cast(schema.TYPES[name])
    table.frame = table.frame.with_columns(lists.list.eval(_tidied(pl.element(), rule)))
    tags = table.frame.select(LINE, name).explode(name)
    fault = _fault(pl.col(name), rule)
    table.reject(tags.filter(fault.is_not_null()), name, fault)


def _check_audio(table: Table) -> None:
    from catalog.audio.attaching import music_path

    rows = table.frame.select(LINE, pl.col("audio").cast(pl.String)).drop_nulls()
    faults = {}
    for name in rows["audio"].unique():
        try:
            music_path(name)
        except ValueError as error:
            faults[name] = f"cannot be used. {error}"
    bad = rows.filter(pl.col("audio").is_in(list(faults)))
    table.reject(bad, "audio", pl.col("audio").replace(faults))


def _check_rows(table: Table) -> None:
    given = table.any_of
    item, tag = given(*schema.ITEM_NAMES), given(*schema.TAG_NAMES)
    # A table with no item columns at all may list tags or artists by themselves.
    alone = pl.lit(False) if table.has(*schema.ITEM_NAMES) else tag | given(*schema.ARTIST_NAMES)
    alone &= ~given("listener", "weight", "count", *schema.TAG_LISTS)
    first = next((name for name in schema.ITEM_NAMES if table.has(name)), "")
    checks = [(first, ~(item | alone), "names no album or song.")]
    for name in ("rating", "plays", "played_at"):
        checks.append((name, given(name) & ~given("listener"), "has no listener."))
    for name in ("weight", "count", "edited_weight", "alias_of"):
        checks.append((name, given(name) & ~tag & ~given(*schema.TAG_LISTS), "has no tag."))
    song = given(*schema.SONG_NAMES, "item_pk")
    checks.append(("audio", given("audio") & ~song, "is a music file, but the row has no song."))
    if table.has(*schema.SONG_NAMES) and table.has("played_at"):
        checks.append((first, item & ~song & given("played_at"), "is a play that names no song."))
    for column, bad, message in checks:
        if table.has(column) or not column:
            table.reject(table.frame.filter(bad), column, message)
