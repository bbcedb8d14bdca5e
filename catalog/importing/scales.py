"""Bringing ratings and tag weights to Segue's own scales. A doubtful scale is asked for."""

import polars as pl

from catalog.importing.options import Scale
from catalog.importing.report import UnreadableError
from catalog.importing.schema import LINE, Table
from catalog.importing.validation import number_text
from catalog.models.tags import FULL_WEIGHT

OWN_SCALES = {"rating": Scale(0, 100), "weight": Scale(0, FULL_WEIGHT)}
_OPTIONS = {"rating": "--scale", "weight": "--weight-scale"}
STRAYS = 0.02
"""The share of values that may be slips off our scale. More suggests another scale."""


def rescale(table: Table, name: str, scale: Scale | None) -> None:
    """Convert the column from `scale`. With none, its values must show that they are on ours."""
    own, value = OWN_SCALES[name], pl.col(name)
    values = table.frame[name].drop_nulls()
    if scale is None and not _is_ours(name, values):
        low, high = values.to_numpy().min(), values.to_numpy().max()
        example = "1-5 for stars, or 0-100" if name == "rating" else "0-1, 0-100 or 0-20"
        raise UnreadableError(
            f"has {name}s from {low:g} to {high:g}, which does not tell their scale. "
            f"Name it with {_OPTIONS[name]} LOW-HIGH, such as {example}."
        )
    low, high = scale or own
    fits = value.is_between(low, high)
    strays = table.frame.select(LINE, name).filter(~fits).with_columns(number_text(value))
    advice = "" if scale else f" If the file has another, name it with {_OPTIONS[name]}."
    table.reject(strays, name, f"is off the scale {scale or own}.{advice}")
    if (low, high) != own:
        value = (own.high * (value - low) / (high - low)).clip(0, own.high)
    table.frame = table.frame.with_columns(pl.when(fits).then(value).alias(name))


def _is_ours(name: str, values: pl.Series) -> bool:
    own = OWN_SCALES[name]
    inside = values.filter(values.is_between(*own))
    if values.len() - inside.len() > max(STRAYS * values.len(), values.len() > 2):
        return False
    positive = inside.filter(inside > 0)
    if name == "weight":
        return positive.is_empty() or (positive > 1).any()
    # Stars, tenths and marks out of twenty all fit in 0-100. Neither a few slips must hide them,
    # nor one code, such as 99 for no rating.
    high = positive.filter(positive > 20)
    varied = 5 * high.len() >= positive.len() and high.n_unique() > 1
    return values.is_empty() or varied or 2 * high.len() > positive.len()
