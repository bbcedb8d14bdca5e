from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from catalog.models import Item
from catalog.queries import MOST_IDS, compiled_once
from tests.factories import make_album


def by_artist(artists, ids):
    rows = Item.objects.visible().filter(pk__in=ids, artist__in=artists)
    return rows.select_related("artist").order_by("pk")


@pytest.mark.parametrize("padding", [0, MOST_IDS])
def test_each_call_gives_the_rows_of_the_plain_query(db, padding):
    one, two, three = (make_album(title, artist) for title, artist in ("1A", "2B", "3B"))
    compiled = compiled_once(by_artist)
    for ids in ([one.pk, two.pk], [two.pk, three.pk], [two.pk, two.pk], [three.pk], []):
        for artist in (one.artist_id, two.artist_id):
            asked = [artist], ids + [0] * padding
            assert compiled(*asked) == list(by_artist(*asked))
    Item.objects.update(title="New")
    [now] = compiled([one.artist_id], [one.pk, two.pk])
    assert (now.title, now.artist.name) == ("New", "A")


def test_threads_share_a_plan_but_not_ids_or_a_connection(transactional_db):
    albums = [make_album(str(n), "Artist") for n in range(4)]
    compiled = compiled_once(by_artist)

    def found(album):
        with closing(connection):
            return {compiled([album.artist_id], [album.pk])[0] for _ in range(50)}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(found, albums)) == [{album} for album in albums]
