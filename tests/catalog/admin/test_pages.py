"""The pages of every model of the catalogue and of its lists."""

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog import tagging
from catalog.admin.base import CappedPaginator
from catalog.admin.links import admin_url, list_url
from catalog.models import (
    Album,
    Artist,
    Item,
    Listener,
    OutsideId,
    Play,
    Rating,
    Revision,
    Song,
    Tag,
    TagVote,
    TagWeight,
)
from segue.models import Edit
from similarity.models import Method, Neighbor, Override, Placement, Pulse, Run, Shard, Unlisted
from tests.editing import save, staff
from tests.factories import make_album, make_ratings, make_song, publish

pytestmark = pytest.mark.django_db

MODELS = [Album, Song, Item, Artist, Tag, TagWeight, TagVote, Listener, Rating, Play, OutsideId]
MODELS += [Revision, Method, Placement, Override, Run, Shard, Neighbor, Unlisted, Pulse, Edit]
MARKUP = '<i id="x">'


def grow(editor, first, count):
    """Add to every table, and to each list on the first album's page. Every name has markup."""
    for _ in range(count):
        name = f"{MARKUP}{Album.objects.count()}"
        album = make_album(name, name, {MARKUP: 9, name: 5})
        make_album(f"{name} alone", tags={f"{name} alone": 1})
        song = make_song(name, name, {name: 5}, album=first)
        listener = make_ratings(name, {first: 90, song: 20})
        tag = tagging.tag_named(name)
        TagVote.objects.create(item=song, tag=tag, listener=listener)
        Play.objects.create(item=song, listener=listener, played_at=timezone.now())
        first.outside_ids.create(value=name)
        Override.objects.create(source=first, target=album, action="pin")
        save(editor, first, credit=name)
        method = Method.objects.create(
            slug=f"m{album.pk}", name=name, algorithm="tags", level="album"
        )
        Shard.objects.create(run=publish(method.slug).current, start=0, stop=1, error=name)
    publish("album-tags")
    Pulse.objects.update_or_create(pk=1, defaults={"at": timezone.now()})


def queries_by_page(editor, first):
    urls = {"front": "/admin/", "sizes": "/admin/worklists/"}
    for model in MODELS:
        row = model.objects.order_by("pk").first()
        urls |= {(model, "list"): list_url(model), (model, "row"): admin_url(row)}
        if admin.site.get_model_admin(model).has_delete_permission(
            editor.get("/admin/").wsgi_request
        ):
            urls[model, "delete"] = admin_url(row).replace("change", "delete")
    counts = {}
    for name, url in [*urls.items(), ("preview", admin_url(first).replace("change", "preview"))]:
        with CaptureQueriesContext(connection) as queries:
            page = (
                editor.post(url, {"place": "similar-albums"})
                if name == "preview"
                else editor.get(url)
            )
        assert page.status_code == 200, url
        assert MARKUP not in page.text, url
        counts[name] = len(queries)
    return counts


def test_names_stay_text_and_query_counts_do_not_grow_with_the_rows():
    editor, first = staff("ann"), make_album(MARKUP, MARKUP, {MARKUP: 20})
    grow(editor, first, 1)
    queries_by_page(editor, first)  # Django caches content types.
    few = queries_by_page(editor, first)
    grow(editor, first, 2)
    assert queries_by_page(editor, first) == few


@pytest.mark.parametrize(
    "query",
    ["q=%00&of=%00", "q=%22%25'", "q=" + "a+" * 3000, "p=99999999999999999999", "o=9&album=x"],
)
def test_odd_queries_break_no_list(query):
    editor = staff("ann")
    make_album("Album", "Band", {"rock": 1})
    for model in MODELS:
        assert editor.get(f"{list_url(model)}?{query}").status_code in (200, 302)


def test_search_ignores_case_and_accents_and_finds_ids_and_aliases():
    editor = staff("ann")
    album = make_album("Début", "BJÖRK", {"Électro": 9}, external_id="X-1")
    make_album("Other", "Band", {"rock": 9})
    tagging.merge_tags(tagging.tag_named("électro"), tagging.tag_named("synth"))
    make_ratings("ann", {album: 90})

    def found(model, term):
        return list(map(str, editor.get(list_url(model, q=term)).context["cl"].result_list))

    assert found(Album, "bjork DEBUT") == found(Album, "X-1") == ["Début"]
    assert found(Artist, "björk") == ["BJÖRK"]
    assert found(Tag, "ELECTRO") == found(Tag, "synth") == ["Électro"]
    assert found(Rating, "ann") == found(Rating, "DÉBUT") == ["ann on Début"]
    assert found(Rating, "Other") == []


def test_a_huge_list_is_counted_only_so_far_ahead(monkeypatch):
    monkeypatch.setattr(CappedPaginator, "cap", 60)
    Listener.objects.bulk_create(Listener(external_id=n) for n in range(130))
    editor = staff("ann")
    assert "More than 60 listeners" in editor.get(list_url(Listener)).text
    assert len(editor.get(list_url(Listener, p=3)).context["cl"].result_list) == 30


def test_an_autocomplete_tells_namesakes_apart():
    for artist in ("Queen", "ABBA"):
        make_album("Greatest Hits", artist)
    query = {"app_label": "catalog", "model_name": "item", "field_name": "album", "term": "great"}
    results = staff("ann").get("/admin/autocomplete/", query).json()["results"]
    assert [each["text"] for each in results] == [
        "Greatest Hits (album · Queen)",
        "Greatest Hits (album · ABBA)",
    ]


def test_an_artists_and_an_albums_pages_link_to_their_songs():
    editor, album = staff("ann"), make_album("Album", "Band")
    song = make_song("Ours", "Band", album=album)
    make_song("Theirs", "Others")
    for row, name in [(album, "album"), (album.artist, "artist")]:
        url = list_url(Song, **{name: row.pk})
        assert url in editor.get(admin_url(row)).text
        assert list(editor.get(url).context["cl"].result_list) == [song]
