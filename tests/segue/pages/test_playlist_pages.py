import pytest

from catalog.models import Item
from tests.factories import make_song


def entries(response):
    head, *lines = response.text.splitlines()
    assert head == "#EXTM3U"
    return dict(zip(lines[::2], lines[1::2], strict=True))


def test_the_file_points_to_full_audio_or_else_a_clip_or_else_a_page(client, shop, give_audio):
    hosted, clipped, silent = shop.followers
    give_audio(hosted)
    give_audio(clipped)
    Item.objects.filter(pk=hosted.pk).update(url="https://label.example/é 1.mp3", duration=61.4)
    Item.objects.filter(pk=clipped.pk).update(url="https://label.example/2", duration=200)
    assert entries(client.get(f"/playlist.m3u?seed={shop.songs[0].pk}")) == {
        "#EXTINF:61,Group 1 - Follower 1": "https://label.example/%C3%A9%201.mp3",
        "#EXTINF:-1,Group 2 - Follower 2": f"http://testserver/clips/{clipped.pk}/",
        "#EXTINF:-1,Group 3 - Follower 3": f"http://testserver/songs/{silent.pk}/",
    }


def test_no_name_or_address_adds_a_line_to_the_file_or_its_headers(client, shop):
    Item.objects.update(title='Été\r\n/x"\u2028y', url="https://label.example/\n/x")
    response = client.get(f"/playlist.m3u?seed={shop.songs[0].pk}")
    assert set(entries(response).values()) == {"https://label.example/%0A/x"}
    assert response["Content-Disposition"].endswith("after-%C3%A9t%C3%A9-x-y.m3u")


def test_a_shared_address_outlives_merged_and_hidden_seeds(client, shop):
    twin = make_song("Twin", hidden=True, merged_into=shop.songs[0])
    hidden = make_song("Hidden", hidden=True)
    response = client.get(f"/playlist/?seed={twin.pk}&seed={hidden.pk}&length=2")
    assert response.context["recipe"].seeds == [shop.songs[0]]
    assert len(response.context["tracks"]) == 2


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("seed=x", "seed"),
        ("&".join(f"seed={n}" for n in range(1, 22)), "seed"),
        ("length=51", "length"),
        ("artists=maybe", "artists"),
    ],
)
def test_a_bad_request_names_its_field(client, query, field):
    response = client.get(f"/playlist/?{query}")
    assert (response.status_code, f">{field}: " in response.text) == (400, True)
