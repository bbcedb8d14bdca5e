"""Reading the catalogue."""

from typing import Any

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog import search
from catalog.models import Item, Kind, TagWeight
from segue.api import filters, serializers, writes
from segue.api.documenting import documented
from segue.api.finding import described, shown_item
from segue.api.paging import PageParameters, Pages
from segue.api.parsing import check_query
from similarity.models import Method


class Listing(ListAPIView[Any]):
    filter_backends = [DjangoFilterBackend]
    pagination_class = Pages
    filterset_class: Any

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        known = [*self.filterset_class.base_filters, *PageParameters._declared_fields]
        check_query(self.request, known)
        return super().filter_queryset(queryset)


class Items(Listing):
    kind: Kind
    queryset = Item.objects.visible().select_related("artist", "album")

    def get_queryset(self) -> Any:
        items, query = super().get_queryset(), self.request.query_params
        if "title" in query.get("ordering", "") and set(query) <= {"ordering", "page", "page_size"}:
            return items.filter(kind=self.kind)
        # Given the bare column, SQLite would walk its index rather than use any filter's own.
        return items.alias(its_kind=Cast("kind", TextField())).filter(its_kind=self.kind)

    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        items = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        return self.get_paginated_response(described(request, self.kind, items or []))


@documented(serializers.AlbumSerializer(many=True), None, "Find albums", "albums")
class Albums(Items, writes.WritesAlbums):
    """All albums, or those that pass every filter given."""

    kind = Kind.ALBUM
    filterset_class = filters.ItemFilters


@documented(serializers.SongSerializer(many=True), None, "Find songs", "songs")
class Songs(Items, writes.WritesSongs):
    """All songs, or those that pass every filter given."""

    kind = Kind.SONG
    filterset_class = filters.SongFilters


@documented(serializers.ArtistSerializer(many=True), None, "Find artists", "artists")
class Artists(Listing, writes.WritesArtists):
    """The artists that have an album or a song on the site."""

    queryset = search.shown_artists()
    serializer_class = serializers.ArtistSerializer
    filterset_class = filters.ArtistFilters


@documented(serializers.TagSerializer(many=True), None, "Find tags", "tags")
class Tags(Listing):
    """The tags in use, without those that editors ignore."""

    queryset = search.shown_tags()
    serializer_class = serializers.TagSerializer
    filterset_class = filters.TagFilters


@documented(serializers.AlbumDetail, None, "An album, with its tags and songs", "albums")
class OneAlbum(writes.ChangesAlbum):
    def get(self, request: Request, id: int) -> Response:
        check_query(request, [])
        album = shown_item(Kind.ALBUM, id)
        in_order = Coalesce("disc_number", 1), F("track_number").asc(nulls_last=True), "pk"
        songs = album.songs.filter(hidden=False).select_related("artist").order_by(*in_order)
        about_songs = described(request, Kind.SONG, list(songs))
        return Response(_in_detail(request, album) | {"songs": about_songs})


@documented(serializers.SongDetail, None, "A song, with its tags", "songs")
class OneSong(writes.ChangesSong):
    def get(self, request: Request, id: int) -> Response:
        check_query(request, [])
        return Response(_in_detail(request, shown_item(Kind.SONG, id)))


class OneName(GenericAPIView[Any]):
    def get(self, request: Request, id: int) -> Response:
        check_query(request, [])
        rows = self.get_queryset()
        row = rows.filter(pk__in=filters.survivors(rows.model, Q(pk=id))).first()
        if row is None:
            raise NotFound(f"There is no {rows.model._meta.verbose_name} with the id {id}.")
        return Response(self.get_serializer(row).data)


@documented(serializers.ArtistSerializer, None, "An artist", "artists")
class OneArtist(OneName):
    queryset, serializer_class = Artists.queryset, Artists.serializer_class


@documented(serializers.TagSerializer, None, "A tag", "tags")
class OneTag(OneName):
    queryset, serializer_class = Tags.queryset, Tags.serializer_class


@documented(serializers.MethodSerializer(many=True), None, "The methods", "lists")
class Methods(APIView):
    """What `method` can be."""

    def get(self, request: Request) -> Response:
        check_query(request, [])
        methods = Method.objects.select_related("current").prefetch_related("placements")
        return Response(serializers.MethodSerializer(methods, many=True).data)


def _in_detail(request: Request, item: Item) -> dict[str, Any]:
    weights = TagWeight.objects.counted().filter(item=item).select_related("tag")
    details = {
        "tags": weights.order_by("-weight", "tag__name"),
        "outside_ids": item.outside_ids.order_by("value").values_list("value", flat=True),
    }
    return described(request, Kind(item.kind), [item])[0] | serializers.Details(details).data
