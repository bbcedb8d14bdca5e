"""Similar and related items, and playlists."""

from dataclasses import replace
from typing import Any

from rest_framework import serializers as fields
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.models import Item, Kind
from segue.api.documenting import documented
from segue.api.filters import LARGEST_ID
from segue.api.finding import described, shown_item, shown_items
from segue.api.parsing import parameters
from segue.api.serializers import AlbumList, Computed, Evidence, Playlist, SongList
from similarity import playlists
from similarity.lists import ListOptions, album_shelves, neighbors, placed_methods
from similarity.models import Method, Place
from similarity.models.runs import FIRST_PLACES, LIST_LENGTH
from similarity.reasons import Reasoned, with_reasons

EVIDENCE, COMPUTED = Evidence(), Computed()


class ListParameters(fields.Serializer[Any]):
    method = fields.SlugField(required=False, help_text="A method's slug. By default, the site's.")
    limit = fields.IntegerField(min_value=1, max_value=LIST_LENGTH, default=FIRST_PLACES)
    same_artist = fields.BooleanField(default=True, help_text="False leaves out its own artist.")
    exact = fields.BooleanField(
        default=False, help_text="Staff only: the plain ranking, with no variety, pins or blocks."
    )


class PlaylistParameters(fields.Serializer[Any]):
    seed = fields.ListField(
        child=fields.IntegerField(min_value=1, max_value=LARGEST_ID),
        min_length=1,
        max_length=playlists.MOST_SEEDS,
        help_text="A song's `id`. Repeat it for each seed.",
    )
    method = ListParameters._declared_fields["method"]
    limit = fields.IntegerField(
        min_value=1, max_value=playlists.LONGEST, default=playlists.USUAL_LENGTH
    )
    same_artist = fields.BooleanField(
        default=True, help_text="False leaves out the seeds' artists."
    )


class Neighbors(APIView):
    place: Place

    def get(self, request: Request, id: int) -> Response:
        asked = parameters(request, ListParameters)
        if asked["exact"] and not request.user.is_staff:
            message = "Exact lists are for staff, since an entry may rest on one listener."
            raise PermissionDenied({"exact": [message]})
        source = shown_item(self.place.level, id)
        method = _method(asked.get("method"), self.place)
        options = ListOptions(asked["limit"], asked["exact"], asked["same_artist"])
        if self.place == Place.RELATED_ALBUMS and not ("method" in asked or options.exact):
            # What is left out must not depend on the limit.
            whole = replace(options, limit=max(options.limit, FIRST_PLACES))
            entries = album_shelves(source.pk, whole)[self.place][: options.limit]
        else:
            entries = neighbors(method, source.pk, options)
        reasoned = with_reasons(method, source.pk, entries)
        if len(reasoned) < len(entries):  # An item was deleted meanwhile, so others move up.
            return self.get(request, id)
        (about,), results = _described(request, [source], reasoned)
        return Response(_computed(method) | {"source": about, "results": results})


@documented(AlbumList, ListParameters, "Similar albums", "lists")
class SimilarAlbums(Neighbors):
    """Albums like this one, best first: by their tags, unless an editor chose another method."""

    place = Place.SIMILAR_ALBUMS


@documented(AlbumList, ListParameters, "Related albums", "lists")
class RelatedAlbums(Neighbors):
    """The site's second slider, which leaves out the first ten similar albums.

    With `method` or `exact`, nothing is left out.
    """

    place = Place.RELATED_ALBUMS


@documented(SongList, ListParameters, "Similar songs", "lists")
class SimilarSongs(Neighbors):
    """Songs like this one, best first."""

    place = Place.SIMILAR_SONGS


@documented(Playlist, PlaylistParameters, "Make a playlist", "lists")
class Playlists(APIView):
    """Songs to follow one or several seeds. The seeds themselves are not among them."""

    def get(self, request: Request) -> Response:
        asked = parameters(request, PlaylistParameters)
        found = shown_items(Kind.SONG, asked["seed"])
        if missing := [pk for pk in asked["seed"] if pk not in found]:
            raise ValidationError(
                {"seed": [f"There is no song with the id {pk}." for pk in missing]}
            )
        seeds = list(dict.fromkeys(found[pk] for pk in asked["seed"]))
        method = _method(asked.get("method"), Place.SIMILAR_SONGS)
        tracks = playlists.make_playlist(
            seeds, asked["limit"], same_artist=asked["same_artist"], method=method
        )
        about, results = _described(request, seeds, [track.entry for track in tracks])
        for result, track in zip(results, tracks, strict=True):
            result["seed"] = track.seed.pk
        return Response(_computed(method) | {"seeds": about, "results": results})


def _method(slug: str | None, place: Place) -> Method:
    if slug is None:
        return placed_methods()[place]
    methods = Method.objects.filter(level=place.level)
    if method := methods.select_related("current").filter(slug=slug).first():
        return method
    choices = ", ".join(methods.values_list("slug", flat=True))
    raise ValidationError({"method": [f"For {place.level}s, choose from: {choices}."]})


def _computed(method: Method) -> dict[str, Any]:
    computed_at = method.current and method.current.finished_at
    return COMPUTED.to_representation({"method": method.slug, "computed_at": computed_at})


def _described(
    request: Request, sources: list[Item], entries: list[Reasoned]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The sources, and the entries with their evidence."""
    items = [*sources, *(entry.item for entry in entries)]
    about = described(request, Kind(sources[0].kind), items)
    pairs = zip(about[len(sources) :], map(EVIDENCE.to_representation, entries), strict=True)
    return about[: len(sources)], [item | evidence for item, evidence in pairs]
