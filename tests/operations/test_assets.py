import gzip

import pytest
from django.http import HttpResponse
from django.templatetags.static import static

from segue.operations.assets import DeliveryMiddleware

pytestmark = pytest.mark.django_db
GZIP = {"Accept-Encoding": "gzip"}


def test_a_static_file_is_compressed_and_kept_until_it_changes(client):
    address = static("admin/css/base.css")
    response = client.get(address, headers=GZIP)
    assert gzip.decompress(response.getvalue()) == client.get(address).getvalue()
    assert "immutable" in response["Cache-Control"]
    assert client.get(address, headers={"If-None-Match": response["ETag"]}).status_code == 304


@pytest.mark.parametrize("query", ["", "?v=another"])
def test_an_address_without_the_current_version_is_kept_only_briefly(client, query):
    response = client.get(f"/static/admin/css/base.css{query}")
    assert response["Cache-Control"] == "max-age=60, public"
    response.getvalue()


@pytest.mark.parametrize(
    ("status", "kind", "encoding"),
    [(200, "text/html", "gzip"), (200, "audio/mpeg", None), (206, "text/css", None)],
)
def test_audio_and_ranges_are_never_compressed(rf, status, kind, encoding):
    deliver = DeliveryMiddleware(lambda _: HttpResponse(bytes(1000), kind, status))
    assert deliver(rf.get("/", headers=GZIP)).get("Content-Encoding") == encoding
