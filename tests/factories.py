"""Small catalogues for tests, written by the rules that every writer follows."""

from catalog import tagging
from catalog.models import Album, Artist, Input, Listener, Revision, Song, TagWeight
from catalog.rating import rate
from similarity.models import Method
from similarity.runs import recompute


def make_album(title, artist=None, tags=None, **fields):
    """`tags` are imported weights by name. An artist's name makes or finds that artist."""
    return _make(Album, title, artist, tags, fields)


def make_song(title, artist=None, tags=None, **fields):
    return _make(Song, title, artist, tags, fields)


def make_ratings(listener, ratings):
    """`ratings` are values from 0 to 100, by item."""
    who, _ = Listener.objects.get_or_create(external_id=listener)
    for item, value in ratings.items():
        rate(who, item, value)
    return who


def publish(slug):
    method = Method.objects.get(slug=slug)
    recompute(method)
    return method


def _make(model, title, artist, tags, fields):
    if isinstance(artist, str):
        artist, _ = Artist.objects.get_or_create(name=artist)
    item = model.objects.create(title=title, artist=artist, **fields)
    Revision.bump(Input.ITEMS)
    if tags:
        for name, weight in tags.items():
            TagWeight.objects.create(item=item, tag=tagging.tag_named(name), imported=weight)
        tagging.tags_changed([item.pk])
    return item
