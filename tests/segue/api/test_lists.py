import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.hiding import set_hidden
from similarity.models import Method, Override, Placement
from tests.factories import make_album, make_ratings, make_song, publish


@pytest.fixture(autouse=True)
def _rating_score_on_the_site(db):
    for place, slug in (("related-albums", "album-ratings"), ("similar-songs", "song-ratings")):
        Placement.objects.filter(place=place).update(method=Method.objects.get(slug=slug))


@pytest.fixture
def shelf():
    """A source, and albums "1" to "12", each less like it. "1" is by the source's artist."""
    source = make_album("Source", "Artist 1", {"jazz": 20, "calm": 10})
    albums = [make_album(str(n), f"Artist {n}", {"jazz": 20 - n}) for n in range(1, 13)]
    for listener in ("ann", "bob"):
        make_ratings(listener, dict.fromkeys([source, albums[7], albums[11]], 100))
    publish("album-tags"), publish("album-ratings")
    return source, *albums


@pytest.fixture
def songs():
    """Two listeners like songs 0 to 3, two like 4 and 5, and only one likes 0 and 6."""
    songs = [make_song(str(n), f"Artist {n % 3}" if n < 4 else None) for n in range(7)]
    for listener, liked in {"a": "01236", "b": "0123", "c": "45", "d": "45"}.items():
        make_ratings(f"listener-{listener}", {songs[int(n)]: 90 for n in liked})
    publish("song-ratings")
    return songs


def test_similar_albums_come_with_scores_and_reasons(api, shelf):
    answer = api.read(f"albums/{shelf[0].pk}/similar/")
    assert (answer["method"], answer["source"]["title"]) == ("album-tags", "Source")
    assert [entry["title"] for entry in answer["results"]] == [str(n) for n in range(1, 11)]
    first = answer["results"][0]
    assert first["score"] == pytest.approx(0.95**0.5 - 0.05**3 - 0.5**3, abs=1e-4)
    assert (first["reason"], first["shared_tags"]) == ("Shares jazz", ["jazz"])


def test_limit_method_and_artist_options_apply(api, shelf):
    similar = f"albums/{shelf[0].pk}/similar/"
    assert api.titles(similar, limit=2) == ["1", "2"]
    assert api.titles(similar, limit=2, same_artist="false") == ["2", "3"]
    assert set(api.titles(similar, method="album-ratings")) == {"8", "12"}


def test_related_albums_leave_out_the_similar_slider_whatever_the_limit(api, shelf):
    related = f"albums/{shelf[0].pk}/related/"
    assert api.titles(related) == api.titles(related, limit=2) == ["12"]
    assert api.read(related)["results"][0]["reason"] == "2 listeners like both"
    assert set(api.titles(related, method="album-ratings")) == {"8", "12"}


def test_hiding_pins_and_blocks_apply_at_once(api, shelf):
    source = shelf[0]
    set_hidden([shelf[1].pk], True)
    Override.objects.create(source=source, target=shelf[2], action="block")
    Override.objects.create(source=source, target=make_album("Pick"), action="pin")
    pick, third = api.read(f"albums/{source.pk}/similar/", limit=2)["results"]
    assert (pick["title"], pick["pinned"], pick["score"], third["title"]) == (
        "Pick",
        True,
        None,
        "3",
    )


def test_a_list_that_was_never_computed_is_empty_and_says_so(api):
    answer = api.read(f"albums/{make_album('New').pk}/similar/")
    assert (answer["results"], answer["computed_at"]) == ([], None)


def test_only_staff_see_what_rests_on_one_listener(api, with_token, songs):
    similar = f"songs/{songs[0].pk}/similar/"
    assert set(api.titles(similar)) == {"1", "2", "3"}
    for caller in (api, with_token("add_rating")):
        response = caller.get(similar, {"exact": "true"})
        assert (response.status_code, list(response.json())) == (403, ["exact"])
    assert "6" in with_token(is_staff=True).titles(similar, exact="true")


def test_no_answer_names_a_listener(owner, songs):
    pk = songs[0].pk
    for path in ("songs/", f"songs/{pk}/", f"songs/{pk}/similar/", f"playlist/?seed={pk}"):
        assert b"listener-" not in owner.get(path).content
    assert owner.get("ratings/").status_code == 405


def test_a_playlist_draws_on_every_seed(api, songs):
    seeds = [songs[0].pk, songs[4].pk]
    answer = api.read("playlist/", seed=seeds)
    assert [seed["title"] for seed in answer["seeds"]] == ["0", "4"]
    origins = {entry["title"]: entry["seed"] for entry in answer["results"]}
    assert origins == dict.fromkeys("123", seeds[0]) | {"5": seeds[1]}
    assert set(api.titles("playlist/", seed=seeds, same_artist="false")) == {"1", "2", "5"}
    assert len(api.titles("playlist/", seed=seeds, limit=2)) == 2


@pytest.mark.parametrize(
    ("call", "field"),
    [
        ("songs/{}/similar/?limit=0", "limit"),
        ("songs/{}/similar/?limit=51", "limit"),
        ("songs/{}/similar/?method=album-tags", "method"),
        ("songs/{}/similar/?same_artist=maybe", "same_artist"),
        ("songs/{}/similar/?top=3", "top"),
        ("playlist/", "seed"),
        ("playlist/?seed={}&seed=999999", "seed"),
        ("playlist/?seed=abc", "seed"),
    ],
)
def test_a_bad_option_is_named(api, call, field):
    response = api.get(call.format(make_song("Song").pk))
    assert (response.status_code, list(response.json())) == (400, [field])


def test_methods_say_where_they_are_shown(api, shelf):
    methods = {method["slug"]: method for method in api.read("methods/")}
    assert methods["album-tags"]["places"] == ["similar-albums"]
    assert methods["album-tags"]["computed_at"] and not methods["song-tags"]["computed_at"]


@pytest.mark.parametrize(
    "call",
    [
        "albums/{album}/similar/?",
        "albums/{album}/related/?method=album-ratings&",
        "songs/{song}/similar/?",
        "playlist/?seed={song}&",
    ],
)
def test_queries_do_not_grow_with_the_list(api, shelf, songs, call):
    counts, lengths = [], []
    for limit in (1, 50):
        address = call.format(album=shelf[0].pk, song=songs[0].pk) + f"limit={limit}"
        with CaptureQueriesContext(connection) as queries:
            lengths.append(len(api.get(address).json()["results"]))
        counts.append(len(queries))
    assert counts[0] == counts[1] and lengths[0] < lengths[1]
