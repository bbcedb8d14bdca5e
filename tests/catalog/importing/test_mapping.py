from datetime import UTC, datetime

import pytest

from catalog.importing.headers import map_columns
from catalog.importing.options import Options
from catalog.importing.report import BadRowsError
from catalog.models import Album, Play, Song
from catalog.models.jobs import JobError
from tests.catalog.importing.catalogue import albums, ratings, weights


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("User ID,Track,release,artist_name,listen_count", "listener,song,album,artist,plays"),
        ("song_id,title,release", "song_id,song,album"),
        ("album_id,title,genres", "album_id,album,genres"),
        ("id,title,artist,album", "song_id,song,artist,album"),
        ("artist,album,track,title", "artist,album,track_number,song"),
        ("Track #,Name,Length", "track_number,song,duration"),
        ("id,album_id,tag", "-,album_id,tag"),
        ("id,tag", "tag_id,tag"),
        ("user,song,count", "listener,song,plays"),
        ("album,tag,count", "album,tag,count"),
        ("album,tag,score", "album,tag,weight"),
        ("album,Tag 1,Tag 2", "album,tags,tags"),
        ("user,song,date,ip_address,path", "listener,song,played_at,-,-"),
        ("user,album_id,tagID,day,month,year", "listener,album_id,tag_id,-,-,-"),
        ("album,mbid,artist,artist_name", "album,album_mbid,artist,-"),
    ],
)
def test_headers_are_read_in_the_light_of_one_another(theirs, ours):
    places = map_columns(theirs.split(","), Options())
    found = {place: name for name, each in places.items() for place in each}
    assert [found.get(place, "-") for place in range(theirs.count(",") + 1)] == ours.split(",")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("artist,title\nA,B", {}, "--column song=title or --column album=title"),
        ("user,album,weight\n1,A,900", {}, "--column plays=weight"),
        ("user,artist,plays\n1,A,9", {}, "no column that names an album or a song"),
        ("album\nA", {"column": ["sogn=album"]}, "Did you mean song"),
        ("album\nA", {"column": ["artist=Who"]}, "No file has a column called “Who”"),
        ("album\nA", {"column": ["artist"]}, "OURS=THEIRS"),
        ("album\nA", {"scale": "5-1"}, "LOW-HIGH"),
        ("album\nA", {"encoding": "rot13"}, "no encoding"),
        ("user,song,rating\na,s,4\nb,s,5", {}, "--scale"),
        ("user,song,rating\na,s,4\nb,s,5\nc,s,45", {}, "--scale"),
        ("user,song,rating\na,s,18\nb,s,12", {}, "--scale"),
        ("user,song,rating\na,s,255\nb,s,128", {}, "--scale"),
        (
            "user,song,rating\na,s,6",
            {"scale": "1-5"},
            "line 2, column rating: “6” is off the scale 1-5",
        ),
        ("album,tag,weight\nA,a,100\nA,b,55\nA,c,3", {"skip_bad_rows": True}, "--weight-scale"),
        ("album,tag,weight\nA,a,1\nA,b,0.5", {}, "--weight-scale"),
        ("user,song,played_at\na,s,01/02/2024", {}, "only one way"),
        ("song_id,song,length\n1,a,60\nTotal,,60", {}, "line 3, column song_id: .* row of sums"),
        ("song_id,song,length\n1,a,60\nExported today", {}, "line 3: has one cell"),
        ("user,song,plays\na,s,2.5", {}, "whole number"),
    ],
)
def test_what_cannot_be_told_is_asked(load, text, options, message):
    with pytest.raises(JobError, match=message):
        load(text, **options)


@pytest.mark.parametrize(
    ("header", "cell", "scale", "value"),
    [
        ("rating", "3", "1-5", 50),
        ("rating", "-1", "-1-1", 0),
        ("rating", "2,75", "0.5-5", 50),
        ("rating", "80", "", 80),
        ("Rating (0-10)", "8", "", 80),
    ],
)
def test_a_rating_is_brought_to_our_scale(load, header, cell, scale, value):
    load(f"user;song;{header}\nana;a;{cell}", scale=scale)
    assert ratings() == {("ana", "a"): (value, 0)}


def test_a_weight_is_brought_to_our_scale(load):
    load("album,tag,weight\nA,a,100\nA,b,25\nA,c,", weight_scale="0-100")
    assert weights("A") == {"a": 20, "b": 5, "c": 20}


@pytest.mark.parametrize("cell", ["1234", "1,234", "1.234", "1 234", "1234.0", "1,234.00"])
def test_a_count_may_group_its_thousands(load, cell):
    load(f"user;song;plays\nana;a;{cell}")
    assert ratings() == {("ana", "a"): (None, 1234)}


def test_rows_with_no_count_are_a_play_each_and_an_empty_rating_is_none(load):
    for _ in range(2):
        load("user,song\nana,a\nana,a\nana,b", "user,song,rating\nana,c,")
    assert ratings() == {("ana", "a"): (None, 2), ("ana", "b"): (None, 1)}


def test_genres_beside_a_listener_describe_the_song_that_was_played(load):
    load("user,song,genre\nana,a,jazz")
    assert (ratings(), weights("a")) == ({("ana", "a"): (None, 1)}, {"jazz": 20})


def test_every_spelling_of_one_time_is_one_play(load):
    times = ["1700000040", "1700000040000", "2023-11-14T22:14:00Z", "2023-11-14 23:14:00+01:00"]
    times += [
        "2023-11-14T22:14:00.000",
        "14 Nov 2023, 22:14",
        "14.11.2023 22:14",
        "2023/11/14 22:14",
    ]
    load("user;song;timestamp\n" + "\n".join(f"ana;a;{time}" for time in times))
    assert Play.objects.get().played_at == datetime(2023, 11, 14, 22, 14, tzinfo=UTC)


@pytest.mark.parametrize(
    "cell", ["a, b", "a;b;", "a | b", '["a", "b"]', "['a', 'b']", "{a,b}", "a,NA,b"]
)
def test_tags_may_be_a_list_in_one_cell(load, cell):
    load(f"album\ttags\tyear\nA\t{cell}\tNA\nB\t\t", missing=["NA"])
    assert (weights("A"), weights("B")) == ({"a": 20, "b": 20}, {})


def test_details_are_read_as_people_write_them(load):
    load("song,album,Release Date,Length,Track No,ISRC\na,A,03/05/2021,3:21,3/12,zz-aaa-23-00001")
    song = Song.objects.get()
    assert (song.year, song.duration, song.track_number) == (2021, 201, 3)
    assert (song.isrc, Album.objects.get().year) == ("ZZAAA2300001", 2021)


def test_the_report_says_which_columns_were_used(load):
    text = "Nom,artist_name,year,Path\nA,Zoé,1999,/home/zoe"
    [file] = load(text, column=["album=nom", "credit=Nom"], ignore=["year"]).files
    assert file.used == [("Nom", "album"), ("Nom", "credit"), ("artist_name", "artist")]
    assert file.ignored == ["year", "Path"]
    assert albums() == [("Zoé", "A")]


def test_a_bad_row_in_one_file_stops_them_all(load):
    with pytest.raises(BadRowsError):
        load("album\nA", "album,year\nB,soon")
    assert albums() == []


def test_low_ratings_out_of_100_need_no_scale_but_stars_with_a_code_do(load):
    def table(*values):
        return "listener,song_id,rating\n" + "".join(f"a,{n},{v}\n" for n, v in enumerate(values))

    with pytest.raises(JobError, match="--scale"):
        load(table(1, 3, 5, 99, 99))
    load(table(0, 10, 20, 90, 100))
    assert sorted(value for value, _ in ratings().values()) == [0, 10, 20, 90, 100]
