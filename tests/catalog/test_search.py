import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import search_index, tagging
from catalog.models import Album, Artist, Input, Item, Revision, Tag
from catalog.search import matching, search
from tests.factories import make_album, make_song

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["indexed", "unindexed"])
def find(request):
    """Search gives the same with the index as before it is made."""

    def run(query, limit=10):
        if request.param == "indexed":
            search_index.refresh()
        return search(query, limit)

    return run


def titles(rows):
    return [str(row) for row in rows]


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("Café Électrique", "CAFE electr"),
        ("Cafe", "Café"),
        ("Straße", "STRASSE"),
        ("Smørrebrød", "smorre"),
        ("Группа крови", "КРОВИ"),
        ("東京事変", "事変"),
        ("Don’t Look Back", "dont look"),
        ("Dont Look Back", "don't"),
        ("Hello, Goodbye", "goodbye, hello"),
        ("!!!", "!!!"),
        ("100% Pure", "100%"),
        ("a_b", "a_b"),
        ('The 12" Mixes', '12" mix'),
        ("Up", "u"),
        ("Tide", "tide\0"),
    ],
)
def test_a_title_is_found_as_people_type_it(find, title, query):
    make_album(title)
    make_album("1000 axb plums")
    assert titles(find(query).albums) == [title]


def test_words_may_come_from_the_title_and_the_artist(find):
    make_song("Harbour Lights", "The Quiet Owls")
    make_song("Harbour Lights", "Others")
    [song] = find("owls - harbour").songs
    assert song.artist.name == "The Quiet Owls"
    assert titles(find("owls").artists) == ["The Quiet Owls"]


def test_one_or_two_letters_must_begin_a_word(find):
    make_album("Melodica", tags={"melodica": 20})
    make_album("Dead Calm", tags={"dead calm": 20, "rock'n'roll": 20})
    assert (titles(find("ca").albums), titles(find("ca").tags)) == (["Dead Calm"], ["dead calm"])
    assert titles(find("rock'n'").tags) == ["rock'n'roll"]


def test_whole_names_lead_however_many_others_match(find):
    for n in range(8):
        make_album(f"Glove {n}")
        make_album(f"Lovely {n}")
    make_album("Love")
    assert titles(find("love", limit=2).albums) == ["Love", "Lovely 0"]


def test_hidden_items_take_no_place_and_give_nothing_away(find):
    for _ in range(4):
        make_album("Secret", "Secret Band", {"secret": 20}, hidden=True)
    make_album("An Open Secret")
    found = find("secret", limit=1)
    assert (titles(found.albums), found.artists, found.tags) == (["An Open Secret"], [], [])


def test_a_tag_is_found_by_any_spelling_or_alias_unless_it_is_ignored(find):
    make_album("A", tags={"Hip-Hop": 20, "rap": 10, "hippo": 5})
    tagging.merge_tags(tagging.tag_named("hip hop"), tagging.tag_named("rap"))
    Tag.objects.filter(name="hippo").update(ignored=True)
    assert [titles(find(query).tags) for query in ("hiphop", "rap", "hip")] == [["Hip-Hop"]] * 3


@pytest.mark.parametrize("query", ["", "  ", "\0", "'", "%", "\\", '"', "x " * 5000, "\ud800"])
def test_a_query_that_names_nothing_finds_nothing(find, query):
    make_album("Tide", "Owls", {"jazz": 20})
    assert not find(query)


def test_what_is_newer_than_the_index_is_found_and_what_is_hidden_since_is_not():
    old = make_album("Tide One")
    search_index.refresh()
    make_album("Tide Two")
    Item.objects.filter(pk=old.pk).update(hidden=True)
    assert titles(search("tide").albums) == ["Tide Two"]
    assert titles(matching(Album.objects.order_by("pk"), "tide")) == ["Tide One", "Tide Two"]


def test_a_refresh_follows_renames_over_several_steps(monkeypatch):
    albums = [make_album(f"Tide {n}", "Owls") for n in range(5)]
    monkeypatch.setattr(search_index, "IDS_PER_STEP", albums[2].pk)
    search_index.refresh()
    artist = Artist.objects.get()
    artist.name = "Larks"
    artist.save()
    Revision.bump(Input.ITEMS)
    search_index.refresh()
    assert (len(search("larks").albums), search("owls").albums) == (5, [])


def test_a_refresh_that_is_overtaken_writes_nothing_twice(monkeypatch):
    album = make_album("Tide")
    corrections = search_index.Index.corrections

    def overtaken(index, start, stop):
        statements = corrections(index, start, stop)
        if statements:
            monkeypatch.undo()
            search_index.refresh()
        return statements

    monkeypatch.setattr(search_index.Index, "corrections", overtaken)
    search_index.refresh()
    assert search_index.ALBUMS.visible_ids(["tide"], 5) == [album.pk]


def test_a_refresh_with_nothing_to_do_reads_no_item():
    make_album("Tide")
    search_index.refresh()
    with CaptureQueriesContext(connection) as queries:
        search_index.refresh()
    assert not any("catalog_item" in query["sql"] for query in queries)


def test_matching_narrows_any_kind_of_row(find):
    make_album("Été", "Étienne", {"éthio-jazz": 20})
    make_song("Etude")
    make_song("Other")
    find("")
    assert titles(matching(Item.objects.order_by("pk"), "ET")) == ["Été", "Etude"]
    assert titles(matching(Artist.objects.all(), "etien")) == ["Étienne"]
    assert titles(matching(Tag.objects.all(), "ethio")) == ["éthio-jazz"]
    assert matching(Item.objects.all(), " ").count() == 3
