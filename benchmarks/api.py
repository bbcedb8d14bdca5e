"""API calls at 100,000 albums, through the whole middleware stack, each on other items."""

import io
import json
import os
from random import Random
from typing import Any
from wsgiref.util import setup_testing_defaults

from benchmarks.harness import CATALOGUES, Bench, median_ms, report

CALLS = 200


class Caller:
    """Calls the WSGI application as a server would, without the test client's own costs."""

    def __init__(self) -> None:
        from django.core.wsgi import get_wsgi_application

        self.application: Any = get_wsgi_application()

    def get(self, address: str, **extra: Any) -> Any:
        path, _, query = address.partition("?")
        environ = {"PATH_INFO": f"/api/v1/{path}", "QUERY_STRING": query, **extra}
        setup_testing_defaults(environ)
        response = self.application(environ | {"REMOTE_ADDR": "127.0.0.1"}, lambda *head: None)
        response.close()
        if response.status_code != 200:
            raise RuntimeError(f"{address} gave {response.status_code}: {response.content!r}")
        return response.content

    def post(self, address: str, body: bytes, token: str) -> Any:
        headers = {"CONTENT_TYPE": "application/json", "CONTENT_LENGTH": str(len(body))}
        stream = {"wsgi.input": io.BytesIO(body), "HTTP_AUTHORIZATION": f"Token {token}"}
        return self.get(address, REQUEST_METHOD="POST", **headers, **stream)


def main(bench: Bench) -> None:
    home = bench.catalogue("large")
    home.segue("recompute", "album-tags", "album-ratings", "song-ratings")
    os.environ["SEGUE_API_RATE"] = "1000000"  # Calls are counted, but never refused.
    home.activate()
    caller = Caller()
    _reads(bench, caller)
    _writes(bench, caller)
    from segue.api.throttling import spend_call

    addresses = (f"192.0.2.{n}" for n in range(CALLS))
    report(
        "throttle, one call", f"{median_ms(lambda each: spend_call(each, 300), addresses):.3f} ms"
    )


def _reads(bench: Bench, caller: Caller) -> None:
    size, random = CATALOGUES["large"], Random(0)
    albums, rated = bench.scaled(size.albums), bench.scaled(size.rated)
    calls = {
        "similar albums": "albums/{album}/similar/",
        "similar albums, 50": "albums/{album}/similar/?limit=50",
        "similar songs": "songs/{song}/similar/?method=song-ratings",
        "playlist of 2 seeds": "playlist/?seed={song}&seed={second}&method=song-ratings",
        "one album, with tags and songs": "albums/{album}/",
        "album by the owner's id": "albums/?external_id=id-{album}",
        "a page of 50 albums, at any depth": "albums/?page={page}",
        "a page of 50 albums, by title": "albums/?ordering=title&page={page}",
        "a page of 50 songs of one year": "songs/?year={year}",
    }
    for label, pattern in calls.items():
        songs = [albums + pk for pk in random.sample(range(1, rated + 1), 2 * CALLS)]
        addresses = [
            pattern.format(
                album=album,
                song=songs.pop(),
                second=songs.pop(),
                page=album // 50 or 1,
                year=1960 + album % 65,
            )
            for album in random.sample(range(1, albums + 1), CALLS if "page" not in label else 30)
        ]
        if json.loads(caller.get(addresses.pop())).get("results") == []:
            raise RuntimeError(f"The call for {label} found nothing, so it cannot be timed.")
        report(f"API, {label}", f"{median_ms(caller.get, addresses):.1f} ms")


def _writes(bench: Bench, caller: Caller) -> None:
    """Each batch is rolled back, since other benchmarks share the catalogue."""
    from django.contrib.auth.models import User
    from django.core.signals import request_finished, request_started
    from django.db import close_old_connections, transaction
    from rest_framework.authtoken.models import Token

    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    size, random = CATALOGUES["large"], Random(0)
    songs = range(bench.scaled(size.albums) + 1, bench.scaled(size.albums + size.songs))
    listeners = range(1, bench.scaled(size.listeners))

    def batch(rows: int) -> bytes:
        pairs = zip(random.choices(listeners, k=rows), random.choices(songs, k=rows), strict=True)
        ratings = [{"listener": who, "song_id": f"id-{pk}", "rating": 80} for who, pk in pairs]
        return json.dumps(ratings).encode()

    with transaction.atomic():
        token = Token.objects.create(user=User.objects.create_superuser("benchmark")).key
        for rows, repeats in ((1, 30), (100, 10), (5000, 3)):
            bodies = [batch(rows) for _ in range(repeats)]
            took = median_ms(lambda body: caller.post("ratings/", body, token), bodies)
            report(f"API, a batch of {rows:,} ratings, without its commit", f"{took:.1f} ms")
        transaction.set_rollback(True)
