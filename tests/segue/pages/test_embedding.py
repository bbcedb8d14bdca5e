import pytest

from catalog.models import Item, OutsideId
from tests.factories import make_album


def test_only_the_slider_may_be_framed_and_only_by_the_configured_origins(client, shop, settings):
    settings.SEGUE_EMBED_ORIGINS = ["https://label.example/", " https://shop.example"]
    for address in ("/embed/albums/tide/1/", "/embed/albums/unknown/"):
        headers = client.get(address).headers
        allowed = "frame-ancestors 'self' https://label.example https://shop.example"
        assert allowed in headers["Content-Security-Policy"].split("; ")
        assert "X-Frame-Options" not in headers
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_the_slider_can_show_related_albums(client, shop):
    text = client.get("/embed/albums/tide/1/?list=related").text
    assert ("Related 1" in text, "Similar 1" in text) == (True, False)


def test_an_album_is_also_known_by_its_other_ids(client, shop):
    make_album("Twin", external_id="old", hidden=True, merged_into=shop.album)
    OutsideId.objects.create(item=shop.album, value="shop:7")
    assert all("Similar 1" in client.get(f"/embed/albums/{key}/").text for key in ("old", "shop:7"))


@pytest.mark.parametrize("key", ["unknown", "tide/1", "alone"])
def test_the_slider_is_blank_for_an_unknown_hidden_or_lonely_album(client, shop, key):
    Item.objects.filter(pk=shop.album.pk).update(hidden=True)
    make_album("Alone", external_id="alone")
    response = client.get(f"/embed/albums/{key}/")
    assert (response.status_code, "<body></body>" in response.text) == (200, True)
