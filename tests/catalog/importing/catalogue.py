"""Short ways to put rows in the catalogue and to see what it holds."""

from pathlib import Path

import polars as pl

from catalog.importing.writing import write_table
from catalog.models import Album, Rating, Song, TagWeight

INPUTS = Path(__file__).parent / "inputs"


def write(*rows, **options):
    return write_table(pl.from_dicts(rows, infer_schema_length=None), **options)


def weights(title):
    rows = TagWeight.objects.counted().filter(item__title=title)
    return dict(rows.values_list("tag__name", "weight"))


def ratings():
    """Each value and play count, by listener and title."""
    rows = Rating.objects.values_list("listener__external_id", "item__title", "value", "plays")
    return {(listener, title): (value, plays) for listener, title, value, plays in rows}


def albums():
    return sorted(Album.objects.visible().values_list("artist__name", "title"), key=str)


def songs():
    rows = Song.objects.visible().values_list("artist__name", "album__title", "title")
    return sorted(rows, key=str)


def edit(row, **fields):
    """Change fields as an editor does."""
    for name, value in fields.items():
        setattr(row, name, value)
    row.edited_fields = list(fields)
    row.save()
