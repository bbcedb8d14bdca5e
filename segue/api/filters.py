"""Narrowing the catalogue, and looking things up by id or by name."""

from collections.abc import Callable
from typing import Any

import django_filters
from django import forms
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from catalog import names, search
from catalog.models import Artist, Item, Kind, OutsideId, Tag, TagWeight
from catalog.models.items import NAME_LENGTH

LARGEST_ID = 2**31 - 1

Rows = QuerySet[Any]
_EITHER_KIND = Q(kind__in=Kind.values)  # The indexes of keys and titles begin with the kind.


class Whole(django_filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, min_value=0, max_value=LARGEST_ID, **options)


class Where(django_filters.CharFilter):  # type: ignore[misc]
    """Text that a function turns into a condition."""

    def __init__(self, condition: Callable[[str], Q], help_text: str) -> None:
        super().__init__(help_text=help_text, max_length=NAME_LENGTH)
        self.condition = condition

    def filter(self, rows: Rows, value: str) -> Rows:
        return rows.filter(self.condition(value)) if value else rows


class WhereId(Whole):
    def __init__(self, condition: Callable[[int], Q], help_text: str) -> None:
        super().__init__(help_text=help_text)
        self.condition = condition

    def filter(self, rows: Rows, value: int | None) -> Rows:
        return rows if value is None else rows.filter(self.condition(value))


class Identity(Where):
    """As `Where`, but what has been merged away leads to what took its place."""

    def filter(self, rows: Rows, value: str) -> Rows:
        return rows.filter(pk__in=survivors(rows.model, self.condition(value))) if value else rows


class Search(django_filters.CharFilter):  # type: ignore[misc]
    def __init__(self) -> None:
        help_text = "Words that must all occur in the name, whatever their case and accents."
        super().__init__(help_text=help_text, max_length=search.LONGEST_QUERY)

    def filter(self, rows: Rows, value: str) -> Rows:
        return search.matching(rows, value)


class Ordering(django_filters.ChoiceFilter):  # type: ignore[misc]
    def __init__(self, **columns: str) -> None:
        self.columns = {"id": "pk", **columns}
        orders = [sign + name for name in self.columns for sign in ("", "-")]
        choices = [(order, order) for order in orders]
        super().__init__(choices=choices, help_text="By id, unless you say. “-” reverses.")

    def filter(self, rows: Rows, value: str) -> Rows:
        column = F(self.columns[value.removeprefix("-") or "id"])
        direction = column.desc if value.startswith("-") else column.asc
        return rows.order_by(direction(nulls_last=value.endswith("year") or None), "pk")


def survivors(model: type[Item | Artist | Tag], condition: Q) -> Rows:
    return model._default_manager.filter(condition).values(survivor=Coalesce("merged_into", "pk"))


def _by(artist: Q) -> Q:
    return Q(artist__in=survivors(Artist, artist))


def _on(album: Q) -> Q:
    return Q(album__in=survivors(Item, album), album__hidden=False)


def _named(name: str) -> Q:
    return Q(name_key=names.name_key(name))


def _titled(title: str) -> Q:
    return _named(title) & _EITHER_KIND


def _with_key(key: str) -> Q:
    return Q(key=key) & _EITHER_KIND


def _with_mbid(mbid: str) -> Q:
    return Q(mbid=mbid.lower())


def _artist_with_id(external_id: str) -> Q:
    return Q(external_id=external_id) & ~Q(external_id="")  # The index leaves out blank ids.


def _tag_named(name: str) -> Q:
    return Q(key=names.tag_key(name))


def _tagged(name: str) -> Q:
    weights = TagWeight.objects.counted().filter(tag__in=survivors(Tag, _tag_named(name)))
    return Q(pk__in=weights.values("item"))


class ItemFilters(django_filters.FilterSet):  # type: ignore[misc]
    external_id = Identity(_with_key, "Your own id, or the id that exports give.")
    mbid = Identity(_with_mbid, "A MusicBrainz id.")
    outside_id = Identity(
        lambda text: Q(pk__in=OutsideId.objects.filter(value=text).values("item")),
        "Another service's id, such as spotify:track:….",
    )
    title = Identity(_titled, "The whole title, in any case.")
    artist = WhereId(lambda pk: _by(Q(pk=pk)), "The artist's `id`.")
    artist_name = Where(lambda name: _by(_named(name)), "The artist's whole name, in any case.")
    artist_external_id = Where(
        lambda text: _by(_artist_with_id(text)), "Your own id for the artist."
    )
    tag = Where(_tagged, "A tag's name, in any spelling, or an alias.")
    year = Whole()
    year_min = Whole("year", "gte", help_text="This year or later.")
    year_max = Whole("year", "lte", help_text="This year or earlier.")
    search = Search()
    ordering = Ordering(title="name_key", year="year")


class SongFilters(ItemFilters):
    isrc = Identity(lambda text: Q(isrc=text.upper().replace("-", "")), "With or without hyphens.")
    album = WhereId(lambda pk: _on(Q(pk=pk)), "The album's `id`.")
    album_title = Where(lambda title: _on(_titled(title)), "The album's whole title, in any case.")
    album_external_id = Where(lambda text: _on(_with_key(text)), "Your own id for the album.")


class ArtistFilters(django_filters.FilterSet):  # type: ignore[misc]
    external_id = Identity(_artist_with_id, "Your own id.")
    mbid = Identity(_with_mbid, "A MusicBrainz id.")
    name = Identity(_named, "The whole name, in any case.")
    search = Search()
    ordering = Ordering(name="name_key")


class TagFilters(django_filters.FilterSet):  # type: ignore[misc]
    name = Identity(_tag_named, "The whole name, in any spelling, or an alias.")
    kind = django_filters.CharFilter(help_text="Such as genre or instrument.")
    search = Search()
    ordering = Ordering(name="key")
