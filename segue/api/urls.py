from django.urls import path, re_path

from segue.api import catalogue, docs, errors, lists, writes

app_name = "api"
urlpatterns = [
    path("", docs.Index.as_view()),
    path("albums/<int:id>/similar/", lists.SimilarAlbums.as_view()),
    path("albums/<int:id>/related/", lists.RelatedAlbums.as_view()),
    path("songs/<int:id>/similar/", lists.SimilarSongs.as_view()),
    path("playlist/", lists.Playlists.as_view()),
    path("methods/", catalogue.Methods.as_view(), name="methods"),
    path("albums/", catalogue.Albums.as_view(), name="albums"),
    path("albums/<int:id>/", catalogue.OneAlbum.as_view()),
    path("songs/", catalogue.Songs.as_view(), name="songs"),
    path("songs/<int:id>/", catalogue.OneSong.as_view()),
    path("artists/", catalogue.Artists.as_view(), name="artists"),
    path("artists/<int:id>/", catalogue.OneArtist.as_view()),
    path("tags/", catalogue.Tags.as_view(), name="tags"),
    path("tags/<int:id>/", catalogue.OneTag.as_view()),
    path("tag-weights/", writes.TagWeights.as_view()),
    path("ratings/", writes.Ratings.as_view()),
    path("schema/", docs.Schema.as_view(), name="schema"),
    path("docs/", docs.docs_page, name="docs"),
    re_path("", errors.no_such_address),
]
