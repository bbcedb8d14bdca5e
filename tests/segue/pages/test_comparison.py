import pytest

from similarity.lists import neighbors
from similarity.models import Method, Place, Placement
from tests.factories import make_album, make_song, publish

pytestmark = pytest.mark.django_db


def test_each_tag_has_its_part_in_both_directions(client):
    first = make_album("A", tags={"jazz": 20, "bossa": 20})
    second = make_album("B", tags={"jazz": 5, "rock": 20})
    response = client.get(f"/compare/{first.pk}/{second.pk}/")
    parts = [
        (line.tag.name, line.forward, line.backward)
        for _, lines in response.context["groups"]
        for line in lines
    ]
    assert parts == [("jazz", 0.078125, 0.2890625), ("bossa", -1, -0.5), ("rock", -0.5, -1)]
    assert "−1.42" in response.text
    assert "−1.21" in response.text


@pytest.mark.parametrize(
    ("slug", "params"),
    [("album-tags", {}), ("album-tags", {"a": 3, "b": 0}), ("album-tags-draft", {})],
)
def test_the_parts_add_up_to_the_scores_in_the_lists(client, slug, params):
    first = make_album("A", tags={"jazz": 17, "bossa": 9})
    second = make_album("B", tags={"jazz": 6, "rock": 12})
    Method.objects.filter(slug=slug).update(params=params)
    method = publish(slug)
    Placement.objects.filter(place=Place.SIMILAR_ALBUMS).update(method=method)
    Method.objects.filter(slug="album-tags").update(params={"a": 9})  # Not yet run.
    shown = client.get(f"/compare/{first.pk}/{second.pk}/").context
    listed = [neighbors(method, album.pk)[0].score for album in (first, second)]
    assert [shown["forward"], shown["backward"]] == pytest.approx(listed, abs=1e-4)


def test_only_visible_items_of_one_kind_are_compared(client):
    album, hidden, song = make_album("A"), make_album("B", hidden=True), make_song("S")
    assert client.get(f"/compare/{album.pk}/{hidden.pk}/").status_code == 404
    assert client.get(f"/compare/{album.pk}/{song.pk}/").status_code == 404
    assert "nothing to compare" in client.get(f"/compare/{album.pk}/{album.pk}/").text
