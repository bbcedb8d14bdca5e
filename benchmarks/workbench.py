"""The admin at 100,000 albums and 10 million ratings, through Django's whole request cycle."""

import json
import random
from collections.abc import Callable
from typing import Any

from benchmarks.harness import Bench, median_ms, report, seconds

PREVIEWS, PAGES = 50, 7


def main(bench: Bench) -> None:
    home = bench.catalogue("large")
    home.segue("recompute", "album-tags")
    home.activate()
    from django.contrib.auth.models import Group, User
    from django.test import Client

    from catalog import search_index

    search_index.refresh()  # As the scheduler would have.
    user, _ = User.objects.get_or_create(username="benchmark-editor", is_staff=True)
    user.groups.add(Group.objects.get(name="Editors"))
    client = Client(SERVER_NAME="localhost")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def fetch(url: str, data: dict[str, Any] | None = None) -> None:
        response = client.post(url, data) if data else client.get(url)
        if response.status_code != (200 if "preview" in url or not data else 302):
            raise RuntimeError(f"{url} answered {response.status_code}.")

    rng = random.Random(0)
    _preview(fetch, rng)
    _lists(fetch, rng)
    _rows(fetch, rng)
    _actions(fetch)


def _sample(model: Any, count: int, rng: random.Random) -> list[Any]:
    ids = model.objects.order_by("pk").values_list("pk", flat=True)
    starts = (rng.randint(ids.first(), ids.last()) for _ in range(count))
    return [model.objects.filter(pk__gte=start).earliest("pk") for start in starts]


def _preview(fetch: Callable[..., None], rng: random.Random) -> None:
    """Each call is for another album, with one weight changed and one tag added."""
    from catalog.models import Album, Tag

    tags = list(Tag.objects.order_by("pk").values_list("name", flat=True)[:200])
    posts = []
    for album in _sample(Album, PREVIEWS + 1, rng):
        names = [*album.tag_weights.values_list("tag__name", flat=True)[:1], rng.choice(tags)]
        changes = [{"name": name, "weight": rng.randint(1, 20)} for name in names]
        data = {"place": "similar-albums", "tag_changes": json.dumps(changes)}
        posts.append((f"/admin/catalog/album/{album.pk}/preview/", data))
    first = seconds(lambda: fetch(*posts[0]))
    report("Preview, the first in a process (loads kernel and snapshot)", f"{first * 1000:.0f} ms")
    report("Preview, median", f"{median_ms(lambda post: fetch(*post), posts[1:]):.1f} ms")
    _time("Tag suggestions", fetch, [f"catalog/tag/suggest/?q={tag[:2]}" for tag in tags[:PAGES]])


def _lists(fetch: Callable[..., None], rng: random.Random) -> None:
    from catalog.models import Album, Artist, Listener, Rating, Song, Tag, TagWeight
    from similarity.models import Neighbor

    _time("Front page", fetch, [""] * PAGES)
    _time("Sizes of the worklists, which the front page loads later", fetch, ["worklists/"] * 3)
    for model in (Album, Song, Artist, Tag, Listener, Rating, TagWeight, Neighbor):
        names = model._meta
        pages = range(1, max(model.objects.count() // 50, 1) + 1)
        paths = [f"{names.app_label}/{names.model_name}/?p={n}" for n in pages[:PAGES]]
        _time(f"List of {names.verbose_name_plural}", fetch, paths)
        if model is Album:
            _time(
                "Albums, the last pages", fetch, [f"catalog/album/?p={n}" for n in pages[-PAGES:]]
            )
    words = [album.title.split()[0] for album in _sample(Album, PAGES, rng)]
    _time("Albums, searched", fetch, [f"catalog/album/?q={word}" for word in words])
    for name, worklist in [("album", "few-tags"), ("album", "unlisted"), ("tag", "used-once")]:
        _time(f"Worklist {worklist}", fetch, [f"catalog/{name}/?worklist={worklist}"] * 3)
    rated = [f"catalog/rating/?item={row.item_id}" for row in _sample(Rating, PAGES, rng)]
    _time("Ratings of a popular song", fetch, rated)


def _rows(fetch: Callable[..., None], rng: random.Random) -> None:
    """Songs, listeners and tags are drawn by their use, so the heavy ones are the likely ones."""
    from catalog.models import Album, Artist, Rating, TagWeight

    ratings = _sample(Rating, PAGES, rng)
    chosen = {
        "album": [album.pk for album in _sample(Album, PAGES, rng)],
        "song": [rating.item_id for rating in ratings],
        "artist": [artist.pk for artist in _sample(Artist, PAGES, rng)],
        "tag": [weight.tag_id for weight in _sample(TagWeight, PAGES, rng)],
        "listener": [rating.listener_id for rating in ratings],
    }
    for name, ids in chosen.items():
        for page in ("change", "delete"):
            urls = [f"catalog/{name}/{pk}/{page}/" for pk in ids]
            _time(f"{name.capitalize()}, {page} page", fetch, urls)
    _time("Rating, change page", fetch, [f"catalog/rating/{row.pk}/change/" for row in ratings])


def _actions(fetch: Callable[..., None]) -> None:
    """The heaviest that an editor can ask for, each with its undo. The home is left as it was."""
    from django.db import transaction
    from django.db.models import Count

    from catalog.models import Rating, TagWeight
    from segue.models import Edit

    def commonest(model: Any, column: str) -> list[int]:
        counted = model.objects.values_list(column).annotate(rows=Count("pk")).order_by("-rows")
        return [pk for pk, _ in counted[:2]]

    def act(label: str, name: str, action: str, ids: list[int], **fields: Any) -> None:
        data = {"action": action, "_selected_action": ids, "confirmed": "yes"} | fields
        with transaction.atomic():
            done = seconds(lambda: fetch(f"/admin/catalog/{name}/", data))
            edit = Edit.objects.filter(undoable=True).latest("pk")
            undone = seconds(lambda: fetch(f"/admin/segue/edit/{edit.pk}/undo/", {"undo": "yes"}))
            if not Edit.objects.get(pk=edit.pk).undone_at:
                raise RuntimeError(f"Not undone: {edit}")
            transaction.set_rollback(True)
        report(f"{label}, and its undo", f"{done:.1f} s, {undone:.1f} s")

    tags, songs = commonest(TagWeight, "tag"), commonest(Rating, "item")
    act("A tag added to every album", "album", "add_tag", [1], select_across=1, tag="x", weight=5)
    act("The two commonest tags merged", "tag", "merge", tags, winner=tags[0])
    act("The two most rated songs merged", "song", "merge", songs, winner=songs[0])


def _time(label: str, fetch: Callable[..., None], paths: list[str]) -> None:
    report(label, f"{median_ms(fetch, [f'/admin/{path}' for path in paths]):.0f} ms")
