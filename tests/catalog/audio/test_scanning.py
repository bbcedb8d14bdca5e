import os
import shutil

import numpy as np
import pytest

from catalog.audio import reading, scanning
from catalog.audio.scanning import scan_folder
from catalog.models import Album, AudioFile, Rating, Revision, Song
from catalog.models.jobs import JobError
from tests.factories import make_album, make_ratings, make_song
from tests.music import CODECS, RATE, tune, write_music

SAME = {"title": "Caves", "artist": "Neon", "album": "Rogue", "track": "2"}


def songs_by_file():
    return {file.location.name: file.song_id for file in AudioFile.objects.filter(missing=False)}


@pytest.fixture
def decoded(monkeypatch):
    """The names of the files that scans decode."""
    names, analyse = [], reading.analyse

    def noting(path):
        names.append(path.rpartition("/")[2])
        return analyse(path)

    monkeypatch.setattr(reading, "analyse", noting)
    return names


def test_every_format_gives_a_song_with_its_tags_and_no_file_is_touched(music):
    tags = {"artist": "Björk", "album": "1989", "date": "1997-09-22", "genre": "Trip-Hop; Pop"}
    files = [
        write_music(music / f"x{suffix}", number, title=f"Jóga {suffix}", track=f"{number}", **tags)
        for number, suffix in enumerate(CODECS, 1)
    ]
    before = [(file.read_bytes(), file.stat().st_mtime_ns) for file in files]
    assert scan_folder(music).counts == {"added": 6}
    album = Album.objects.get()
    assert (album.title, album.artist.name, album.year) == ("1989", "Björk", 1997)
    for number, song in enumerate(album.songs.order_by("track_number"), 1):
        assert (song.title, song.track_number) == (f"Jóga {files[number - 1].suffix}", number)
        assert song.duration == pytest.approx(2, abs=0.1)
        genres = set(song.tag_weights.values_list("tag__name", "tag__kind"))
        assert genres == {("Trip-Hop", "genre"), ("Pop", "genre")}
    assert [(file.read_bytes(), file.stat().st_mtime_ns) for file in files] == before


def test_audio_attaches_to_an_imported_song_which_keeps_the_owners_names(music):
    song = make_song("CAVES", "neon", album=make_album("Rogue", "neon"), external_id="007")
    file = write_music(music / "a.flac", 1, **SAME)
    scan_folder(music)
    write_music(file, 1, **SAME | {"title": "Other"})
    scan_folder(music)
    assert list(Song.objects.values_list("pk", "title")) == [(song.pk, "CAVES")]
    assert songs_by_file() == {"a.flac": song.pk}


def test_a_compilation_stays_whole_and_two_artists_greatest_hits_stay_apart(music):
    files = [("OST", "Ann", "Studio"), ("OST", "Bo", ""), ("Hits", "Cy", "Cy"), ("Hits", "Di", "")]
    for number, (album, artist, owner) in enumerate(files):
        tags = {"title": "Theme", "album": album, "artist": artist, "album_artist": owner}
        write_music(music / f"{number}.flac", number, **tags)
    scan_folder(music)
    albums = sorted(Album.objects.values_list("title", "artist__name"))
    assert albums == [("Hits", "Cy"), ("Hits", "Di"), ("OST", "Studio")]


def test_different_audio_never_merges_in_one_scan_or_across_scans(music):
    tags = SAME | {"ISRC": "GBAYE0601498"}
    for number in range(3):
        write_music(music / f"{number}.flac", number, **tags)
    scan_folder(music)
    write_music(music / "3.flac", 3, **tags)
    scan_folder(music)
    assert len(set(songs_by_file().values())) == 4


def test_audio_that_differs_only_outside_the_excerpts_does_not_merge(music):
    edit = tune(1, 60)
    write_music(music / "a.flac", edit, **SAME)
    edit[:RATE] = 0
    write_music(music / "b.flac", edit, **SAME)
    scan_folder(music)
    assert Song.objects.count() == 2


def test_a_missing_files_song_is_not_taken_by_other_audio_with_its_tags(music):
    away = write_music(music / "a.flac", 1, **SAME)
    scan_folder(music)
    away.rename(music.parent / "a.flac")
    write_music(music / "b.flac", 2, **SAME)
    scan_folder(music)
    (music.parent / "a.flac").rename(away)
    scan_folder(music)
    assert len(set(songs_by_file().values())) == 2


def test_a_copy_shares_its_song_but_the_same_audio_on_another_album_does_not(music):
    shutil.copy(write_music(music / "a.flac", 1, **SAME), music / "b.flac")
    scan_folder(music)
    shutil.copy(music / "a.flac", music / "c.flac")
    write_music(music / "d.flac", 1, **SAME | {"album": "Best of"})
    scan_folder(music)
    songs = songs_by_file()
    assert songs["a.flac"] == songs["b.flac"] == songs["c.flac"] != songs["d.flac"]


def test_a_second_scan_reads_only_what_changed(music, decoded):
    for number in range(3):
        write_music(music / f"{number}.wav", number)
    scan_folder(music)
    revisions, songs = Revision.numbers(), songs_by_file()
    decoded.clear()
    assert scan_folder(music).counts == {"unchanged": 3}
    assert Revision.numbers() == revisions
    write_music(music / "1.wav", 9)
    assert scan_folder(music).counts == {"unchanged": 2, "changed": 1}
    assert (decoded, songs_by_file()) == (["1.wav"], songs)


def test_a_new_version_of_the_features_is_analysed_again(music, decoded):
    write_music(music / "a.wav", 1)
    scan_folder(music)
    AudioFile.objects.update(features_version=0)
    scan_folder(music)
    assert (decoded, Song.objects.count()) == (["a.wav", "a.wav"], 1)


def test_a_file_that_changed_folders_is_not_decoded(music, decoded):
    write_music(music / "Old" / "a.wav", 1)
    scan_folder(music)
    songs = songs_by_file()
    (music / "Old").rename(music / "New")
    assert scan_folder(music).counts == {"moved": 1}
    assert (decoded, songs_by_file()) == (["a.wav"], songs)


@pytest.mark.parametrize("way", ["renamed", "retagged", "converted", "to another disk"])
def test_a_moved_file_keeps_its_song_and_ratings(music, way):
    old, folder = write_music(music / "a.flac", tune(1, 6), **SAME), music
    scan_folder(music)
    make_ratings("ann", {Song.objects.get(): 80})
    if way == "renamed":
        old.rename(music / "b.flac")
    elif way == "to another disk":
        folder = music.rename(music.parent / "disk")
    else:
        old.unlink()
        name, tags = ("b.mp3", SAME) if way == "converted" else ("b.flac", {"title": "Mines"})
        write_music(music / name, tune(1, 6), **tags)
    assert scan_folder(folder).counts == {"moved": 1}
    assert Rating.objects.get().item == AudioFile.objects.get().song == Song.objects.get()


@pytest.mark.parametrize("batch", [1, 250])
def test_songs_follow_their_audio_when_files_shift_names(music, monkeypatch, batch):
    monkeypatch.setattr(scanning, "FILES_PER_BATCH", batch)
    for number in (1, 2):
        write_music(music / f"{number}.flac", number, **SAME)
    scan_folder(music)
    old = songs_by_file()
    for number in (2, 1):
        (music / f"{number}.flac").rename(music / f"{number + 1}.flac")
    write_music(music / "1.flac", 7, **SAME)
    scan_folder(music)
    new = songs_by_file()
    assert (new["2.flac"], new["3.flac"]) == (old["1.flac"], old["2.flac"])
    assert new["1.flac"] not in [None, *old.values()]


def test_corrected_tags_reach_the_song_and_leave_no_empty_album(music):
    file = write_music(music / "a.flac", 1, **SAME, genre="Rok")
    scan_folder(music)
    song = Song.objects.get()
    make_ratings("ann", {song.album: 80})
    write_music(file, 1, **SAME | {"title": "Mines", "album": "HyperRogue"}, genre="Rock")
    scan_folder(music)
    now = Song.objects.get(pk=song.pk)
    assert (now.title, [row.tag.name for row in now.tag_weights.all()]) == ("Mines", ["Rock"])
    assert [album.title for album in Album.objects.visible()] == ["HyperRogue"]
    assert Rating.objects.get().item == now.album


def test_an_unmounted_disk_deletes_nothing_and_needs_no_analysis_on_return(music, decoded):
    write_music(music / "a.wav", 1)
    scan_folder(music)
    stored = list(AudioFile.objects.values())
    away = music.rename(music.parent / "away")
    with pytest.raises(JobError, match="Is its disk mounted"):
        scan_folder(music)
    music.mkdir()
    assert scan_folder(music).counts == {"missing": 1}
    assert (Song.objects.visible().count(), AudioFile.playable().count()) == (1, 0)
    away.replace(music)
    assert scan_folder(music).counts == {"unchanged": 1}
    assert (list(AudioFile.objects.values()), decoded) == (stored, ["a.wav"])


def test_scanning_one_folder_leaves_its_neighbours_alone(music):
    for number, name in enumerate(["rock", "ROCK", "rock 2"]):
        write_music(music / name / f"{number}.wav", number)
    scan_folder(music)
    assert scan_folder(music / "rock").counts == {"unchanged": 1}
    assert AudioFile.playable().count() == 3


def test_bad_files_are_reported_once_and_tried_again_when_they_change(music, decoded):
    write_music(music / "good.wav", 1)
    write_music(music / "silent.flac", np.zeros(3 * RATE))
    write_music(music / "brief.wav", tune(1, 0.2))
    (music / "corrupt.mp3").write_bytes(np.random.default_rng(0).bytes(20_000))
    (music / "empty.m4a").touch()
    (music / "list.mp3").write_text("ffconcat version 1.0\nfile good.wav\n")
    problems = {path.rpartition("/")[2]: text for path, text in scan_folder(music).problems}
    assert problems.pop("silent.flac") == "It is silent."
    assert "too short" in problems.pop("brief.wav")
    assert [name for name in problems if "damaged" in problems[name]] == [
        *("corrupt.mp3", "empty.m4a", "list.mp3")
    ]
    decoded.clear()
    assert (scan_folder(music).problems, decoded, Song.objects.count()) == ([], [], 1)
    write_music(music / "corrupt.mp3", 2)
    assert scan_folder(music).counts == {"added": 1, "unchanged": 5}


def test_a_file_that_breaks_and_is_restored_has_its_old_song(music):
    file = write_music(music / "a.flac", 1, **SAME)
    scan_folder(music)
    songs, content = songs_by_file(), file.read_bytes()
    file.write_bytes(content[:30])
    assert scan_folder(music).counts == {"failed": 1}
    file.write_bytes(content)
    scan_folder(music)
    assert (songs_by_file(), AudioFile.playable().count()) == (songs, 1)


def test_odd_names_links_and_litter_do_not_stop_a_scan(music):
    odd = write_music(music / "a.wav", 1).rename(music / os.fsdecode(b"caf\xe9 100%25.wav"))
    write_music(music / "LOUD.WAV", 2)
    (music / "._LOUD.WAV").write_bytes(b"resource fork")
    (music / "loop").symlink_to(music)
    (music / "nowhere.mp3").symlink_to(music / "none")
    os.mkfifo(music / "pipe.mp3")
    assert scan_folder(music).counts == {"added": 2}
    assert AudioFile.objects.get(song__title="caf\ufffd 100%25").location == odd
    assert scan_folder(music).counts == {"unchanged": 2}


def test_the_command_takes_a_folder_to_lists_on_all_cores(segue, tmp_path):
    for number in range(2 * reading.FILES_PER_PROCESS):
        write_music(tmp_path / "library" / f"Band {number} - Song.wav", number)
    (tmp_path / "library" / "bad.mp3").write_text("not music")
    result = segue("scan", "library")
    assert result.stdout.endswith("library: 40 added, 1 failed\n")
    assert "bad.mp3: It is damaged" in result.stderr
    assert "40 lists" in segue("recompute", "song-sound").stderr
