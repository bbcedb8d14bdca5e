"""The playlist page and its M3U file. The address holds the whole request, so it can be shared."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from catalog.models import Item, Song
from catalog.search import search_songs
from segue.pages.m3u import m3u
from segue.pages.media import playable_ids
from segue.pages.refusals import bad_request
from segue.pages.searching import typed_query
from segue.pages.shelves import Shelf
from similarity.lists import placed_methods
from similarity.models import Place
from similarity.playlists import LONGEST, MOST_SEEDS, USUAL_LENGTH, Track, make_playlist

SEED_CHOICES = 8


class SeedsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> list[Item]:
        """The songs, each once. One that has gone since the address was shared is passed over."""
        texts = list(dict.fromkeys(value or []))
        if len(texts) > MOST_SEEDS:
            raise forms.ValidationError(f"A playlist starts from at most {MOST_SEEDS} songs.")
        ids = [forms.IntegerField(min_value=1, max_value=2**31).clean(text) for text in texts]
        winners = dict(Song.objects.filter(pk__in=ids).values_list("pk", "merged_into"))
        ids = list(dict.fromkeys(winners.get(pk) or pk for pk in ids))
        songs = Song.objects.visible().select_related("artist", "album").in_bulk(ids)
        return [songs[pk] for pk in ids if pk in songs]


class PlaylistForm(forms.Form):
    seed = SeedsField()
    length = forms.IntegerField(min_value=1, max_value=LONGEST, required=False)
    artists = forms.ChoiceField(choices=[("with", "with"), ("without", "without")], required=False)


@dataclass(frozen=True)
class Recipe:
    seeds: list[Item]
    length: int
    same_artist: bool

    def query(self, without: Item | None = None) -> str:
        seeds = [seed.pk for seed in self.seeds if seed != without]
        artists = "with" if self.same_artist else "without"
        return urlencode({"seed": seeds, "length": self.length, "artists": artists}, doseq=True)

    def tracks(self) -> list[Track]:
        return make_playlist(self.seeds, self.length, same_artist=self.same_artist)


def with_recipe(view: Callable[[HttpRequest, Recipe], HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def from_query(request: HttpRequest) -> HttpResponse:
        form = PlaylistForm(request.GET)
        if not form.is_valid():
            return bad_request(request, [f"{name}: {why[0]}" for name, why in form.errors.items()])
        asked = form.cleaned_data
        length, same_artist = asked["length"] or USUAL_LENGTH, asked["artists"] != "without"
        return view(request, Recipe(asked["seed"], length, same_artist))

    return from_query


@with_recipe
def playlist(request: HttpRequest, recipe: Recipe) -> HttpResponse:
    tracks = recipe.tracks()
    context = _choices(request, recipe) | {
        "seeds": [(seed, recipe.query(without=seed)) for seed in recipe.seeds],
        "is_full": len(recipe.seeds) == MOST_SEEDS,
        "longest": LONGEST,
        "tracks": tracks,
        "playable": playable_ids(request, [track.entry.item for track in tracks]),
    }
    if recipe.seeds and not tracks:
        place = Place.SIMILAR_SONGS
        context["shelf"] = Shelf(place, placed_methods()[place], recipe.seeds[0], [])
    return render(request, "pages/playlist.html", context)


@with_recipe
def seed_choices(request: HttpRequest, recipe: Recipe) -> HttpResponse:
    return render(request, "pages/parts/seed_choices.html", _choices(request, recipe))


@with_recipe
def playlist_file(request: HttpRequest, recipe: Recipe) -> HttpResponse:
    if not recipe.seeds:
        return bad_request(request, ["seed: Name at least one song that is in the catalogue."])
    name = slugify(f"after {recipe.seeds[0].title}", allow_unicode=True)[:60]
    return HttpResponse(
        m3u(request, [track.entry.item for track in recipe.tracks()]),
        content_type="audio/x-mpegurl; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.m3u")},
    )


def _choices(request: HttpRequest, recipe: Recipe) -> dict[str, object]:
    query = typed_query(request)
    return {"recipe": recipe, "seed_query": query, "choices": search_songs(query, SEED_CHOICES)}
