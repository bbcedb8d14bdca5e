import polars as pl
import pytest

from catalog.importing.writing import write_table
from tests.tastes import tasteful


@pytest.fixture
def ratings():
    """Songs in eight scenes, as a table to import."""
    items = tasteful(96, 120)
    cells = items.ratings.tocoo()
    return pl.DataFrame(
        {
            "song_id": cells.row.astype(str),
            "artist": [f"<b>Artist {artist}" for artist in items.artists[cells.row]],
            "tag": [f"scene {row % 8}" if row % 8 > 5 else "jazz" for row in cells.row],
            "listener": cells.col.astype(str),
            "rating": cells.data.astype(float),
        }
    )


@pytest.fixture
def rated(db, ratings):
    write_table(ratings.drop("tag"))
    write_table(ratings.select("song_id", "tag").unique())
