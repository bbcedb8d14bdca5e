from pathlib import Path
from xml.etree import ElementTree

import pytest
from django.core.files.base import ContentFile

from catalog.models import Item
from segue.pages.sleeves import Sleeve
from tests.factories import make_album, make_song

pytestmark = pytest.mark.django_db


def test_a_clip_is_served_by_range(client, give_audio):
    song = make_song("Tide")
    give_audio(song)
    response = client.get(f"/clips/{song.pk}/", headers={"Range": "bytes=0-1"})
    assert (response.status_code, len(response.content)) == (206, 2)


def test_a_song_that_is_hidden_or_has_no_readable_file_has_no_clip(client, give_audio):
    hidden, lost, silent = make_song("H", hidden=True), make_song("L"), make_song("S")
    give_audio(hidden)
    Path(give_audio(lost).path).unlink()
    assert {client.get(f"/clips/{song.pk}/").status_code for song in (hidden, lost, silent)} == {
        404
    }


def test_clips_that_are_not_public_are_for_staff(client, settings, give_audio, visitor, admin_user):
    settings.SEGUE_PUBLIC_CLIPS = False
    song = make_song("Tide")
    give_audio(song)

    def offered():
        has_button = "data-clip" in client.get(song.get_absolute_url()).text
        return has_button, client.get(f"/clips/{song.pk}/").status_code

    assert offered() == (False, 404)
    client.force_login(visitor)
    assert offered() == (False, 404)
    client.force_login(admin_user)
    assert offered() == (True, 200)


def test_a_stored_cover_is_shown_for_the_album_and_its_songs_until_it_is_hidden(client):
    album = make_album("Tide")
    song = make_song("Wave", album=album)
    address = f"/covers/{album.pk}/"
    assert client.get(address).status_code == 404
    album.cover.save("tide.jpg", ContentFile(b"picture"))
    assert address in client.get(song.get_absolute_url()).text
    assert client.get(address).getvalue() == b"picture"
    Item.objects.filter(pk=album.pk).update(hidden=True)
    assert address not in client.get(song.get_absolute_url()).text
    assert client.get(address).status_code == 404


def test_generated_covers_are_valid_repeatable_and_varied(client, django_assert_num_queries):
    sleeves = [Sleeve.of(f"album {n}") for n in range(200)]
    assert all(len(ElementTree.fromstring(sleeve.svg())) > 2 for sleeve in sleeves)
    assert len({sleeve.svg() for sleeve in sleeves}) > 190
    with django_assert_num_queries(0):
        assert client.get(f"/sleeves/{sleeves[0].seed}.svg").text == sleeves[0].svg()
