"""Pages at 100,000 albums, through all of Django's middleware. No address is asked for twice."""

from collections.abc import Iterable
from random import Random

from benchmarks.harness import Bench, median_ms, report, seconds

REQUESTS = 200
SLOW_REQUESTS = 20


def main(bench: Bench) -> None:
    home = bench.catalogue("large")
    home.activate()
    from django.db.models import Exists, OuterRef
    from django.test import Client

    from catalog import search_index
    from catalog.models import Album, Item, Rating, Song
    from segue.pages.stock import commonest_tags
    from similarity.lists import placed_methods

    if uncomputed := [method.slug for method in placed_methods().values() if not method.current]:
        home.segue("recompute", *uncomputed)
    search_index.discard()
    report("Catalogue", f"{Album.objects.count():,} albums, {Song.objects.count():,} songs")
    report("Building the search index, in the background", f"{seconds(search_index.refresh):.1f} s")

    client, chance = Client(headers={"Host": "localhost"}), Random(0)

    def get(address: str) -> None:
        if (status := client.get(address).status_code) != 200:
            raise RuntimeError(f"{address} answered {status}.")

    def measure(label: str, addresses: Iterable[str]) -> None:
        first, *rest = dict.fromkeys(addresses)
        get(first)  # Loads the templates.
        report(f"{label}, median", f"{median_ms(get, rest):.1f} ms")

    def sample(ids: Iterable[int | None]) -> list[Item]:
        known = sorted(set(filter(None, ids)))
        chosen = chance.sample(known, min(REQUESTS, len(known)))
        return list(Item.objects.filter(pk__in=chosen).select_related("artist"))

    rated = Song.objects.filter(Exists(Rating.objects.filter(item=OuterRef("pk"))))
    albums = sample(Album.objects.values_list("pk", flat=True))
    songs = sample(rated.values_list("pk", flat=True))
    measure("Album page", (album.get_absolute_url() for album in albums))
    with_both = sample(rated.values_list("album", flat=True))
    measure("Album page, of an album with ratings", (row.get_absolute_url() for row in with_both))
    measure("Song page", (song.get_absolute_url() for song in songs))
    queries = {
        "a title as it is typed": [row.title[: chance.randint(1, 12)] for row in albums],
        "a whole title": [row.title for row in songs],
        "an artist and a title": [f"{row.artist} {row.title}" for row in albums],
        "no match": [f"{row.title}qx" for row in albums],
    }
    for label, texts in queries.items():
        measure(f"Suggestions for {label}", (f"/search/suggestions/?q={text}" for text in texts))
    measure("Search page", (f"/search/?q={row.title.split()[0]}" for row in albums))
    few = range(1, SLOW_REQUESTS + 1)
    measure("Front page", (f"/?visit={n}" for n in few))
    measure("Album list", (f"/albums/?page={n}" for n in few))
    measure("Song list, newest first", (f"/songs/?order=newest&page={n}" for n in few))
    measure("Artist list", (f"/artists/?from={letter}" for letter in "bcdfghklmnprstv"))
    measure("Artist page", (f"/artists/{album.artist_id}/" for album in albums))
    measure("Page of a very common tag", (f"/tags/{tag.pk}/" for tag in commonest_tags()[:10]))
    measure("Playlist", (f"/playlist/?seed={song.pk}" for song in songs))
