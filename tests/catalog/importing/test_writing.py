from datetime import UTC, datetime

import polars as pl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import tagging
from catalog.importing.report import BadRowsError, Counts
from catalog.importing.writing import write_table
from catalog.models import Album, Artist, Item, Listener, Play, Rating, Revision, Song, Tag, TagVote
from catalog.rating import rate
from tests.catalog.importing.catalogue import ratings, weights, write

pytestmark = pytest.mark.django_db
NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)
EVERYTHING = [
    {"artist": "Zoé", "album": "Nuit", "song": "Ferry", "year": 2020, "genres": ["Jazz"]},
    {"artist": "Zoé", "album": "Nuit", "tag": "piano", "weight": 12.5},
    {"artist": "Zoé", "song": "Ferry", "listener": "ana", "rating": 80.0},
    {"song_id": "7", "listener": "ana", "played_at": NOON, "song_uri": "x:7"},
    {"song_id": "7", "listener": "ben", "tag": "calm"},
]


def test_each_row_gets_its_item_back():
    written = write(*EVERYTHING)
    ferry, seven = Song.objects.get(title="Ferry").pk, Song.objects.get(title="7").pk
    assert written.items.to_list() == [ferry, Album.objects.get().pk, ferry, seven, seven]
    assert weights("Nuit") == {"Jazz": 20, "piano": 12.5}
    assert ratings() == {("ana", "Ferry"): (80, 0), ("ana", "7"): (None, 1)}
    assert Tag.objects.get(name="Jazz").kind == "genre"


def test_bulk_rows_are_what_save_would_store():
    write(*EVERYTHING, {"artist": "Various  Artists", "album": " Ünder\tIt "})
    for model in (Artist, Item, Tag):
        before = list(model.objects.order_by("pk").values())
        for row in model.objects.all():
            row.save()
        assert list(model.objects.order_by("pk").values()) == before


def test_writing_again_changes_nothing():
    write(*EVERYTHING)
    revisions = Revision.numbers()
    counts = write(*EVERYTHING).report.counts
    assert {(count.added, count.changed) for count in counts.values()} == {(0, 0)}
    assert Revision.numbers() == revisions


def test_a_dry_run_counts_what_a_real_one_does_and_writes_nothing():
    write(EVERYTHING[0])
    with CaptureQueriesContext(connection) as queries:
        dry = write(*EVERYTHING, dry_run=True).report.counts
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert dry == write(*EVERYTHING).report.counts


def test_an_empty_table_is_no_error():
    frame = pl.DataFrame(schema={"song": pl.String, "listener": pl.String, "tag": pl.String})
    assert write_table(frame).items.is_empty()


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ({"song": "x" * 501}, "song"),
        ({"song": "a\0b"}, "song"),
        ({"song": "a", "url": "javascript:alert(1)"}, "url"),
        ({"song": "a", "cover_url": "C:\\covers\\a.jpg"}, "cover_url"),
        ({"song": "a", "isrc": "nope"}, "isrc"),
        ({"song": "a", "listener": "ana", "rating": 101.0}, "rating"),
        ({"song": "a", "listener": "ana", "rating": float("nan")}, "rating"),
        ({"song": "a", "listener": "ana", "plays": 2**40}, "plays"),
        ({"song": "a", "rating": 50.0}, "rating"),
        ({"song": "a", "weight": 5.0}, "weight"),
        ({"song": "a", "tags": ["x" * 300]}, "tags"),
        ({"song": " ", "tag": "jazz"}, "song"),
        ({"item_pk": 999_999}, "item_pk"),
        ({"item_pk": 0, "listener": "ana", "rating": 50.0}, "item_pk"),
        ({"item_pk": 0, "song": "a"}, "item_pk"),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(row, column):
    with pytest.raises(BadRowsError) as error:
        write({"song": "good"}, row)
    assert [(problem.line, problem.column) for problem in error.value.problems] == [(2, column)]
    assert not Item.objects.exists()
    written = write({"song": "good"}, row, skip_bad_rows=True)
    assert written.items.to_list() == [Item.objects.get().pk, None]


@pytest.mark.parametrize("kind", ["album", "song"])
def test_our_id_and_the_owners_must_mean_one_item(kind):
    column = f"{kind}_id"
    first, _, bare = write({column: "1"}, {column: "2"}, {kind: "Bare"}).items
    for pk, wrong in ((first, "2"), (first, "3"), (bare, "2")):
        with pytest.raises(BadRowsError) as error:
            write({"item_pk": pk, column: wrong, "year": 1999})
        assert [problem.column for problem in error.value.problems] == [column]
    assert not Item.objects.filter(year=1999).exists()
    write({"item_pk": first, column: "1"}, {"item_pk": bare, column: "3"})
    assert write({column: "1"}, {column: "3"}).items.to_list() == [first, bare]


def test_a_forgiving_write_drops_only_the_bad_detail():
    write({"song": "a", "isrc": "nope", "year": 20240501, "track_number": 2}, forgiving=True)
    assert Song.objects.values_list("isrc", "year", "track_number").get() == ("", None, 2)


def test_vote_counts_become_weights_against_the_items_highest():
    write({"album": "A", "tag": "jazz", "count": 4}, {"album": "A", "tag": "folk", "count": 1})
    assert weights("A") == {"jazz": 20, "folk": 10}
    write({"album": "A", "tag": "rock", "count": 16})
    assert weights("A") == {"jazz": 10, "folk": 5, "rock": 20}


@pytest.mark.parametrize("amount", [{"weight": 10.0}, {"count": 1}])
@pytest.mark.parametrize("order", [1, -1])
def test_a_tag_that_is_only_named_keeps_its_weight(amount, order):
    write({"album": "A", "tag": "rock", "count": 4})
    for row in [{"tag": "jazz"} | amount, {"genres": ["jazz", "folk"]}][::order]:
        write({"album": "A"} | row)
    assert weights("A") == {"rock": 20, "jazz": 10, "folk": 20}


def test_listeners_votes_count_once_each_across_writes():
    votes = [{"album": "A", "tag": "Hip-Hop", "listener": name} for name in "abc"]
    write(*votes, {"album": "A", "tag": "hip hop", "listener": "a"})
    write(votes[0], votes[0] | {"listener": "d"}, votes[0] | {"tag": "folk"})
    assert weights("A") == {"Hip-Hop": 20, "folk": 10}
    assert (TagVote.objects.count(), ratings()) == (5, {})


@pytest.mark.parametrize("names_first", [True, False])
def test_tags_by_id_are_named_in_either_order(names_first):
    named = [{"tag_id": i, "tag": name} for i, name in enumerate(["hip-hop", "hiphop", "folk"])]
    pairs = zip([0, 0, 1, 1, 2], "abcda", strict=True)
    votes = [{"album": "A", "tag_id": i, "listener": name} for i, name in pairs]
    for rows in (named, votes) if names_first else (votes, named):
        write(*rows)
    assert weights("A") == {"hip-hop": 20, "folk": 10}
    assert Tag.objects.count() == 2


def test_an_editors_weights_and_aliases_survive():
    rows = [{"album": "A", "tag": name, "weight": 10.0} for name in ("jazz", "folk", "rap")]
    write(*rows)
    jazz, folk, rap = map(tagging.tag_named, ("jazz", "folk", "rap"))
    tagging.edit_weights([Album.objects.get().pk], {jazz.pk: 3, folk.pk: 0})
    tagging.merge_tags(tagging.tag_named("hip-hop"), rap)
    write(*(row | {"weight": 15.0} for row in rows))
    assert weights("A") == {"jazz": 3, "hip-hop": 15}


def test_a_song_that_moves_takes_its_tags_to_its_new_album():
    write({"song_id": "1", "album_id": "A", "tag": "jazz"})
    write({"song_id": "1", "album_id": "B"})
    assert (weights("A"), weights("B")) == ({}, {"jazz": 20})


def test_overlapping_plays_count_once_and_a_total_replaces_a_total():
    def play(hour):
        return {"song": "a", "listener": "ana", "played_at": NOON.replace(hour=hour)}

    write(play(1), play(2), play(2))
    assert write(play(2), play(3)).report.counts["plays"] == Counts(added=1, unchanged=1)
    assert ratings() == {("ana", "a"): (None, 3)}
    assert Play.objects.filter(played_at=NOON.replace(hour=3)).exists()
    for total in (9, 5):
        write({"song": "a", "listener": "ana", "plays": total})
        assert ratings() == {("ana", "a"): (None, total)}


def test_the_latest_rating_stands_and_its_time_is_no_play():
    row = {"song": "a", "listener": "ana"}
    write(
        row | {"rating": 20, "played_at": NOON},
        row | {"rating": 90, "played_at": NOON.replace(2020)},
    )
    assert ratings() == {("ana", "a"): (20, 0)}


@pytest.mark.parametrize("by_hand", [10, None])
def test_a_rating_by_hand_survives(by_hand):
    row = {"song": "a", "listener": "ana", "rating": 80}
    write(row)
    rate(Listener.objects.get(), Song.objects.get(), by_hand)
    write(row | {"plays": 2})
    assert Rating.objects.values_list("value", "plays").get() == (by_hand, 2)
