import io
from pathlib import PurePath

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from catalog.audio.labels import read_tags
from catalog.audio.naming import completed
from catalog.audio.scanning import scan_folder
from catalog.models import Album, Song
from tests.music import write_music

MBID = "b1a9c0e9-d987-4042-ae91-78d6a3267d69"


def picture(colour, size=(1500, 1000), kind="PNG"):
    out = io.BytesIO()
    Image.new("RGB", size, colour).save(out, kind)
    return out.getvalue()


def mp3_with(path, **frames):
    """An MP3 with these ID3v2.3 frames, byte for byte."""
    old = write_music(path, 1).read_bytes()
    audio = old[10 + (old[8] << 7 | old[9]) :]
    body = b"".join(
        name[:4].encode() + len(data).to_bytes(4) + b"\0\0" + data for name, data in frames.items()
    )
    size = bytes(len(body) >> shift & 127 for shift in (21, 14, 7, 0))
    path.write_bytes(b"ID3\3\0\0" + size + body + audio)
    return path


def cover_of(model):
    with default_storage.open(model.objects.get().cover.name) as file:
        image = Image.open(file)
        return image.format, image.size, tuple(value > 127 for value in image.getpixel((5, 5)))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Low/Trust (2002)/CD 2/03 - Tonight.mp3", ("Low", "Trust", 2002, 2, 3, "Tonight")),
        ("Low/2002 - Trust/1-03 Tonight.mp3", ("Low", "Trust", 2002, 1, 3, "Tonight")),
        ("Low - Trust/03. Tonight.mp3", ("Low", "Trust", None, None, 3, "Tonight")),
        ("Hits/12 - Low - Tonight.mp3", ("Low", "Hits", None, None, 12, "Tonight")),
        ("Low - 03 - Tonight.mp3", ("Low", None, None, None, 3, "Tonight")),
        ("Nena/1989/99 Luftballons.mp3", ("Nena", "1989", None, None, None, "99 Luftballons")),
        ("50 Cent - In da Club.mp3", ("50 Cent", None, None, None, None, "In da Club")),
        ("music/albums/a_b/track_7.opus", (None, "a b", None, None, None, "track 7")),
        ("Unknown Artist/Unknown Album/1979.mp3", (None, None, None, None, None, "1979")),
        ("_.mp3", (None, None, None, None, None, ".mp3")),
    ],
)
def test_untagged_files_take_their_names_from_the_path(path, expected):
    columns = "artist", "album", "year", "disc_number", "track_number", "song"
    assert tuple(map(completed({}, PurePath(path)).get, columns)) == expected


def test_a_tagged_single_gets_no_album_from_its_folder():
    tags = {"song": "Tonight", "artist": "Low"}
    assert completed(tags, PurePath("New/Unsorted/x.mp3")) == tags


def test_placeholders_count_as_empty(tmp_path):
    tags = {"artist": "<Unknown>", "album": "Unknown Album (3/4/2009)", "genre": "Other"}
    file = write_music(tmp_path / "a.flac", 1, title="Unknown Pleasures", date="0000", **tags)
    assert read_tags(file) == {"song": "Unknown Pleasures"}


def test_ids_and_discs_are_read_from_vorbis_comments(tmp_path):
    tags = {"MUSICBRAINZ_TRACKID": MBID, "MUSICBRAINZ_ALBUMID": MBID.upper(), "disc": "2/3"}
    file = write_music(tmp_path / "a.flac", 1, ISRC="GBAYE0601498", album_artist="Low", **tags)
    assert read_tags(file) == {
        **{"song_mbid": MBID, "album_mbid": MBID, "isrc": "GBAYE0601498"},
        **{"disc_number": 2, "album_artist": "Low"},
    }


def test_ids_and_the_compilation_flag_are_read_from_id3_as_picard_writes_them(tmp_path):
    file = mp3_with(
        tmp_path / "a.mp3",
        UFID=b"http://musicbrainz.org\0" + MBID.encode(),
        TXXX=b"\0MusicBrainz Artist Id\0" + MBID.encode(),
        TSRC=b"\0GBAYE0601498",
        TCMP=b"\x001",
        TCON=b"\0(17)",
    )
    assert read_tags(file) == {
        **{"song_mbid": MBID, "artist_mbid": MBID, "isrc": "GBAYE0601498"},
        **{"album_artist": "Various Artists", "genres": ["Rock"]},
    }


def test_an_embedded_cover_is_resized_and_comes_before_the_folders(music):
    mp3_with(music / "Low" / "Trust" / "a.mp3", APIC=b"\0image/png\0\3\0" + picture("red"))
    (music / "Low" / "Trust" / "cover.png").write_bytes(picture("blue"))
    scan_folder(music)
    assert cover_of(Album) == ("JPEG", (600, 400), (True, False, False))


def test_a_folder_cover_is_found_above_a_disc_and_when_it_comes_later(music):
    write_music(music / "Trust" / "CD1" / "a.wav", 1)
    (music / "Trust" / "back cover.jpg").write_bytes(picture("red", kind="JPEG"))
    (music / "Trust" / "Folder.JPG").write_bytes(b"broken")
    assert scan_folder(music).counts == {"added": 1}
    (music / "Trust" / "Folder.JPG").write_bytes(picture("blue", (300, 300), "JPEG"))
    assert scan_folder(music).counts == {"unchanged": 1, "covers": 1}
    assert cover_of(Album) == ("JPEG", (300, 300), (False, False, True))


def test_a_song_with_no_album_has_its_own_cover(music):
    mp3_with(music / "a.mp3", APIC=b"\0image/png\0\3\0" + picture("red"))
    scan_folder(music)
    assert cover_of(Song)[2] == (True, False, False)
