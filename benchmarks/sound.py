"""Audio analysis beside librosa, the quality of the sound score, and lists for 100,000 songs.

`--music` is a folder with a folder for each soundtrack, and `--data` holds `gtzan/`.
"""

import csv
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist

from benchmarks import audio
from benchmarks.harness import Bench, report, run_python
from catalog.audio.reading import read_files
from catalog.audio.walking import walk
from similarity.engine import content, genregram, sound
from similarity.engine.arrays import Doubles, Ints
from similarity.engine.cores import core_count
from similarity.engine.parameters import Parameters
from similarity.engine.snapshot import Snapshot


def main(bench: Bench) -> None:
    if bench.music:
        soundtracks(bench, bench.music)
    if bench.data:
        gtzan(bench.data / "gtzan" / "features_30_sec.csv")
    catalogue(bench)


def soundtracks(bench: Bench, folder: Path) -> None:
    files = [path for path in walk(folder).files if "sounds" not in Path(path).parts]
    readings = [reading for reading in read_files(files) if reading.analysis]
    paths = [reading.path for reading in readings]
    ours = _vectors(paths)
    report("Tracks analysed, of those found", f"{len(paths)} of {len(files)}")

    rates = audio.milliseconds_a_track(paths[:: round(1 / min(bench.scale, 1))])
    for name, taken in rates.items():
        ratio = f", {taken / rates['Segue']:.1f}× Segue's" if "librosa" in name else ""
        report(f"A track, on each of {core_count()} cores: {name}", f"{taken:.0f} ms{ratio}")

    names = [Path(path).relative_to(folder).parts[0] for path in paths]
    origins = np.unique(names, return_inverse=True)[1].astype(np.int32)
    lists = {"song-sound": _nearest(sound, ours, 5), "song-content": _nearest(content, ours, 5)}
    for name, features in audio.librosa_mfccs(paths).items():
        lists[f"librosa's MFCCs of {name}"] = _nearest(content, features, 5)
    for name, near in lists.items():
        report(f"Same soundtrack in the first five: {name}", f"{_share(origins, near):.1%}")

    with tempfile.TemporaryDirectory() as scratch:
        chosen = np.arange(0, len(paths), 4)
        copies = [audio.worse_copy(paths[row], Path(scratch) / f"{row}.mp3") for row in chosen]
        near = _nearest(sound, np.vstack([ours, _vectors(copies)]), 1)[chosen, 0]
    found = (near == len(paths) + np.arange(len(chosen))).sum()
    report("Nearest to its MP3 copy at −12 dB, 22 kHz, 64 kbit/s", f"{found} of {len(chosen)}")

    home = bench.empty_home("scan")
    home.segue("migrate")
    for label in ("segue scan", "segue scan, with nothing changed"):
        cost = home.segue("scan", folder)
        report(label, f"{cost} ({cost.output.rpartition(': ')[2].strip()})")


def gtzan(table: Path) -> None:
    with table.open() as file:
        rows = list(csv.reader(file))[1:]
    features = np.array([row[2:-1] for row in rows], np.float64)
    genres = np.unique([row[-1] for row in rows], return_inverse=True)[1].astype(np.int32)
    for name, side in (("odd", 1), ("even", 0)):
        held = np.arange(len(rows)) % 2 == side
        known = np.where(held, np.int32(-1), genres)
        points = stats.zmap(features, features[~held])
        shares = []
        for space in (points, points @ genregram.discriminants(points, known)):
            near = np.argsort(cdist(space[held], space[held]) + np.diag([np.inf] * held.sum()))
            shares.append(_share(genres[held], near[:, :10].astype(np.int32)))
        report(f"gtzan, same genre in the {name} rows' first ten: features, LDA", _gain(*shares))
        shares = []
        for labels in (None, known):
            ranked = _nearest(sound, features, len(rows) - 1, labels)[held]
            near = ranked[held[ranked]].reshape(held.sum(), -1)[:, :10]
            shares.append(float((genres[near] == genres[held, None]).mean()))
        report("  song-sound, without and with the other rows' genres", _gain(*shares))
    for method in (content, sound):
        listed = np.bincount(_nearest(method, features, 10).ravel(), minlength=len(rows))
        figure = f"{listed.max()}, {(listed == 0).sum()}"
        name = method.__name__.rpartition(".")[2]
        report(f"gtzan, song-{name}: most lists for one song, songs in none", figure)


def catalogue(bench: Bench) -> None:
    songs, home = bench.scaled(100_000), bench.empty_home("sound")
    home.segue("migrate")
    run_python("-m", "benchmarks.sound", 300, environment=home.environment)
    home.segue("recompute", "song-sound")  # Compiles the kernels.
    home = bench.empty_home("sound")
    home.segue("migrate")
    run_python("-m", "benchmarks.sound", songs, environment=home.environment)
    for slug in ("song-content", "song-sound"):
        report(f"segue recompute {slug}, {songs:,} songs", home.segue("recompute", slug))


def fill(count: int) -> None:
    """Songs whose features vary by genre, artist, album and song, along correlated directions."""
    import django
    import polars as pl

    django.setup()
    from catalog.importing.writing import write_table
    from catalog.models import AudioFile, Input, Revision
    from catalog.models.audio import FEATURES_VERSION

    random, width = np.random.default_rng(0), 63
    albums = np.arange(count) // 10
    artists = np.sort(random.integers(count // 30 + 1, size=albums[-1] + 1))[albums]
    genres = random.integers(30, size=artists.max() + 1)[artists]
    features = random.standard_t(8, (count, width))
    for labels in (genres, artists, albums):
        features += 0.6 * random.normal(size=(labels.max() + 1, width))[labels]
    features = features @ (random.normal(size=(width, width)) / np.sqrt(np.arange(1, width + 1))).T
    columns = {"song_id": np.arange(count), "album_id": albums, "artist_id": artists, "tag": genres}
    table = pl.DataFrame(columns).cast(pl.String).with_columns(tag_kind=pl.lit("genre"))
    AudioFile.objects.bulk_create(
        AudioFile(
            song_id=song,
            path=f"{song}.mp3",
            features=row.tobytes(),
            features_version=FEATURES_VERSION,
        )
        for song, row in zip(write_table(table).items, features.astype("<f4"), strict=True)
    )
    Revision.bump(Input.AUDIO)


def _vectors(paths: list[str]) -> Doubles:
    analyses = (reading.analysis for reading in read_files(paths))
    return np.array([np.frombuffer(each.features, "<f4") for each in analyses if each], np.float64)


def _nearest(method: ModuleType, features: Doubles, k: int, genres: Ints | None = None) -> Ints:
    snapshot = replace(Snapshot.blank(len(features)), sound=features.astype(np.float32))
    snapshot = snapshot if genres is None else replace(snapshot, genres=genres)
    indices: Ints = method.rank(method.prepare(snapshot, Parameters()), snapshot.ids, k).indices
    return indices


def _share(labels: Ints, near: Ints) -> float:
    return float((labels[near] == labels[:, None]).mean())


def _gain(before: float, after: float) -> str:
    return f"{before:.1%}, {after:.1%}: {100 * (after - before):+.1f} points"


if __name__ == "__main__":
    fill(int(sys.argv[1]))
