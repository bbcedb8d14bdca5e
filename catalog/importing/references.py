"""Reducing millions of rows to the few distinct ways in which they name and describe items."""

from collections import defaultdict

import polars as pl

from catalog.importing import resolving
from catalog.importing.schema import LINE, Table


def number_references(tables: list[Table]) -> list[pl.DataFrame]:
    """A frame of them for each set of columns. Every row gets its own one's number, `reference`."""
    alike = defaultdict(list)
    for table in tables:
        named = _named(table)
        alike[tuple(named.collect_schema().items())].append((table, named))
    references, start = [], 0
    for group in alike.values():
        distinct = pl.concat(named.unique(maintain_order=True) for _, named in group)
        numbered = distinct.unique(maintain_order=True).with_row_index("reference", start).collect()
        columns = numbered.columns[1:]
        for table, named in group:
            joined = named.join(
                numbered.lazy(), on=columns, how="left", nulls_equal=True, maintain_order="left"
            )
            table.frame = table.frame.with_columns(joined.select("reference").collect())
        references.append(numbered.select(columns))
        start += numbered.height
    return references


def reject_ambiguous(table: Table, faults: dict[int, tuple[str, str]]) -> None:
    """Drop, as bad, the rows whose references have a column and a message in `faults`."""
    for column in {column for column, _ in faults.values()}:
        messages = {number: text for number, (name, text) in faults.items() if name == column}
        rows = table.frame.filter(pl.col("reference").is_in(list(messages)))
        table.reject(rows, column, pl.col("reference").replace_strict(messages))
    if faults:
        table.drop_bad_rows()


def _named(table: Table) -> pl.LazyFrame:
    columns = [name for name in resolving.COLUMNS if table.has(name)]
    # Rows with audio of their own stay apart, however alike they are.
    apart = [pl.when("own_audio").then(LINE)] if table.has("own_audio") else []
    return table.frame.lazy().select([*columns, *apart] or pl.col(LINE) * 0)
