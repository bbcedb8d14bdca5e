import pytest

from tests.editing import staff
from tests.factories import make_album, publish


@pytest.fixture
def editor(db):
    return staff("ann")


@pytest.fixture
def album(db):
    """A rock album, with twelve rock albums ever less like it, and a jazz one that is not."""
    for number in range(1, 13):
        make_album(f"Rock {number}", f"Band {number}", {"rock": 21 - number})
    make_album("Blue", "Quartet", {"jazz": 20, "rock": 1})
    album = make_album("Source", "Us", {"rock": 20})
    publish("album-tags")
    return album
