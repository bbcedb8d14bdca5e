import os

import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings, strategies
from playwright.sync_api import expect
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.factories import make_album, make_ratings, make_song, publish

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "8"))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_the_description_is_valid_openapi_with_nothing_guessed(tmp_path):
    path = tmp_path / "api.yaml"
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", path)
    assert "/api/v1/albums/{id}/similar/" in path.read_text()


def test_generated_calls_get_no_500_and_answers_match_the_description(transactional_db, owner):
    albums = [make_album(title, "Artist", {"jazz": 20}) for title in "AB"]
    songs = [make_song(album.title, "Artist", {"jazz": 9}, album=album) for album in albums]
    for listener in ("ann", "bob"):
        make_ratings(listener, dict.fromkeys(songs, 90))
    publish("album-tags"), publish("song-ratings")
    known = {"albums": albums[0], "songs": songs[0], "artists": albums[0].artist}
    known["tags"] = albums[0].tag_weights.get().tag
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    headers = {"Authorization": f"Token {owner.token.key}", "Accept-Encoding": "identity"}
    statuses = set()

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(strategies.data())
    def call(operation, mode, data):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        if "{id}" in operation.path and data.draw(strategies.booleans()):
            case.path_parameters["id"] = known[operation.path.split("/")[3]].pk
        statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    for operation in schema.get_all_operations():
        call(operation.ok(), schemathesis.GenerationMode.POSITIVE)
        if list(operation.ok().iter_parameters()):
            call(operation.ok(), schemathesis.GenerationMode.NEGATIVE)
    assert {200, 400, 404} <= statuses


def test_the_docs_page_makes_a_call_and_loads_nothing_from_elsewhere(page, live_server):
    make_album("Low Tide")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/v1/docs/")
    expect(page.get_by_role("button", name="Authorize", exact=True)).to_be_visible(timeout=30_000)
    page.get_by_text("Find albums").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Low Tide")
    assert all(url.startswith((live_server.url, "data:")) for url in requested)
