"""Keep a small home made by this release: `python -m tests.operations.make_release_home`."""

import json
import tempfile
import tomllib
import wave
from pathlib import Path
from random import Random

import numpy as np

from tests.operations.site import ROOT, Site

RELEASES = Path(__file__).with_name("releases")
GENRES = ["jazz", "rock", "folk"]


def make_home(site):
    """Fill the site's home, and back it up beside the facts that later releases must find."""
    chance, songs, ratings = Random(1), [], []
    for song in range(48):
        album = song // 2
        genre = GENRES[album % 3]
        names = f"a{album},Album {album},Artist {album // 2},s{song},Song {song}"
        songs.append(f"{names},{genre};mood {chance.randrange(5)}")
        fans = (listener for listener in range(45) if listener % 3 == album % 3)
        ratings += [f"l{fan},s{song},{chance.choice([40, 80, 100])}" for fan in fans]
    header = "album_id,album,artist,song_id,song,tags"
    (site.folder / "songs.csv").write_text("\n".join([header, *songs]))
    (site.folder / "ratings.csv").write_text("\n".join(["listener,song_id,rating", *ratings]))
    (site.folder / "music").mkdir()
    for pitch in (220, 330, 440):
        with wave.open(str(site.folder / "music" / f"{pitch}.wav"), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            tone = 9000 * np.sin(np.arange(6 * 8000) * 2 * np.pi * pitch / 8000)
            file.writeframes(tone.astype("<i2").tobytes())

    def segue(*arguments):
        result = site.segue(*arguments)
        assert result.returncode == 0, result.stderr

    segue("import", "songs.csv", "ratings.csv", "--scale", "0-100")
    segue("scan", "music")
    segue("evaluate", "song-ratings", "song-tags")
    site.do("furnishing.furnish")
    facts = site.do("furnishing.facts") | {"rows": site.do("row_counts")}
    segue("backup", "home.zip")
    (site.folder / "home.json").write_text(json.dumps(facts, indent=2) + "\n")
    return site.folder / "home.zip"


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    RELEASES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        backup = make_home(site)
        for made in (backup, backup.with_suffix(".json")):
            (RELEASES / f"{version}{made.suffix}").write_bytes(made.read_bytes())
    print(RELEASES / f"{version}.zip")
