from django.contrib.auth import views as auth
from django.urls import path, register_converter
from django.urls.converters import IntConverter

from catalog.models import Kind
from segue.pages import (
    accounts,
    browsing,
    comparison,
    embedding,
    home,
    items,
    media,
    playlists,
    ratings,
    searching,
)


class IdConverter(IntConverter):
    regex = "[0-9]{1,10}"  # Longer numbers are nobody's id, and overflow in a query.


register_converter(IdConverter, "id")

urlpatterns = [
    path("", home.home, name="home"),
    path("albums/", browsing.item_list, {"kind": Kind.ALBUM}, name="albums"),
    path("albums/<id:pk>/", items.album, name="album"),
    path("songs/", browsing.item_list, {"kind": Kind.SONG}, name="songs"),
    path("songs/<id:pk>/", items.song, name="song"),
    path("artists/", browsing.artist_list, name="artists"),
    path("artists/<id:pk>/", browsing.artist, name="artist"),
    path("tags/", browsing.tag_list, name="tags"),
    path("tags/<id:pk>/", browsing.tag, name="tag"),
    path("compare/<id:first>/<id:second>/", comparison.compare, name="compare"),
    path("search/", searching.results, name="search"),
    path("search/suggestions/", searching.suggestions, name="suggestions"),
    path("playlist/", playlists.playlist, name="playlist"),
    path("playlist/seeds/", playlists.seed_choices, name="playlist-seeds"),
    path("playlist.m3u", playlists.playlist_file, name="playlist-file"),
    path("ratings/", ratings.own_ratings, name="ratings"),
    path("ratings/<id:pk>/", ratings.rate_item, name="rate"),
    path("embed/albums/<path:key>/", embedding.slider, name="embed"),
    path("clips/<id:pk>/", media.clip, name="clip"),
    path("covers/<id:pk>/", media.cover, name="cover"),
    path("sleeves/<id:seed>.svg", media.sleeve, name="sleeve"),
    path("accounts/login/", accounts.SignIn.as_view(), name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path("accounts/signup/", accounts.sign_up, name="signup"),
    path("accounts/password/", accounts.ChangePassword.as_view(), name="password_change"),
]
