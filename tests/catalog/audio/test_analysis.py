import numpy as np
import pytest

from catalog.audio.analysis import analyse
from catalog.audio.features import describe
from catalog.audio.scanning import scan_folder
from catalog.models import Album, AudioFile, Song
from similarity.engine.algorithms import ALGORITHMS
from similarity.engine.parameters import Parameters
from similarity.snapshots import take_snapshot
from tests.factories import make_song
from tests.music import CODECS, RATE, tune, write_music


def features(path):
    return np.frombuffer(analyse(path).features, "<f4")


def test_a_quieter_copy_in_another_codec_and_rate_is_the_nearest_neighbour(music):
    for number in range(20):
        write_music(music / f"tune {number}.wav", tune(number, 30 if number == 0 else 5))
    for number, suffix in enumerate(CODECS):
        quieter = tune(number, 30 if number == 0 else 5) / 8
        write_music(music / f"copy {number}{suffix}", quieter, 48_000 if number else 22_050)
    scan_folder(music)
    snapshot = take_snapshot("song", ["audio"])
    titles = list(Song.objects.order_by("pk").values_list("title", flat=True))
    rows = np.arange(len(snapshot), dtype=np.int32)
    for algorithm in (ALGORITHMS["content"], ALGORITHMS["sound"]):
        found = algorithm.rank(algorithm.prepare(snapshot, Parameters()), rows, 1)
        nearest = {titles[row]: titles[other] for row, other in enumerate(found.indices[:, 0])}
        for number in range(len(CODECS)):
            assert nearest[f"tune {number}"] == f"copy {number}"
            assert nearest[f"copy {number}"] == f"tune {number}"


def test_volume_alone_moves_no_feature():
    loud, quiet = (describe([np.float32(tune(3, 5) / by)]) for by in (1, 300))
    assert quiet == pytest.approx(loud, abs=1e-3)


@pytest.mark.parametrize(
    "samples",
    [
        np.sin(np.arange(RATE) * 0.1) / 2,
        np.sin(np.arange(3 * RATE) * 0.001) / 2,
        np.arange(3 * RATE) == RATE,
        np.concatenate([np.zeros(58 * RATE), tune(1)]),
        np.stack([tune(1), -tune(1)]),
    ],
    ids=["one second of one tone", "rumble", "a click", "a hidden track", "opposed channels"],
)
def test_unusual_sound_has_finite_features(tmp_path, samples):
    assert np.isfinite(features(write_music(tmp_path / "a.wav", samples))).all()


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".ogg", ".opus", ".wav"])
def test_a_download_that_broke_off_is_analysed_as_far_as_it_goes(tmp_path, suffix):
    file = write_music(tmp_path / f"a{suffix}", tune(1, 8))
    whole, content = features(file), file.read_bytes()
    file.write_bytes(content[: len(content) * 2 // 3])
    assert np.abs(features(file) - whole).mean() < 0.3


def test_an_ogg_file_that_repeats_its_headers_is_read(tmp_path):
    file = write_music(tmp_path / "a.ogg", 1)
    whole = analyse(file)
    first, second, *rest = (b"OggS" + page for page in file.read_bytes().split(b"OggS")[1:])
    again = first[:5] + b"\0" + first[6:]
    file.write_bytes(b"".join([first, second, checksummed(again), *rest]))
    assert analyse(file) == whole


def checksummed(page):
    checksum = 0
    for byte in page[:22] + bytes(4) + page[26:]:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (0x104C11DB7 if checksum >> 31 else 0)
    return page[:22] + checksum.to_bytes(4, "little") + page[26:]


def test_a_snapshot_has_each_songs_sound_and_genre_and_each_albums_mean(music):
    unheard = make_song("Unheard", tags={"calm": 5, "folk": 9})
    assert take_snapshot("song", ["audio"]).sound.shape == (1, 0)
    for number, genre in enumerate(["Jazz", "Bop; Jazz", ""]):
        write_music(music / "Album" / f"{number}.flac", number, genre=genre)
    scan_folder(music)
    stored = AudioFile.objects.order_by("song").values_list("features", flat=True)
    vectors = np.array([np.frombuffer(each, "<f4") for each in stored])
    songs, albums = (take_snapshot(level, ["audio"]) for level in ("song", "album"))
    assert np.isnan(songs.sound[0]).all()
    assert np.array_equal(songs.sound[1:], vectors)
    assert albums.sound[0] == pytest.approx(vectors.mean(axis=0), abs=1e-5)
    folk = unheard.tag_weights.get(tag__name="folk").tag_id
    jazz = Album.objects.get().tag_weights.get(tag__name="Jazz").tag_id
    assert songs.genres.tolist() == [folk, jazz, jazz, jazz]
