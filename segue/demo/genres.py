"""The demo's genres: their tags, their words and their sound, as genres.toml gives them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict


class Part(TypedDict):
    voice: str
    rhythm: str
    level: float


@dataclass(frozen=True, eq=False)
class Genre:
    name: str
    styles: list[str]
    moods: list[str]
    years: list[int]  # The first and the last.
    bands: list[str]  # Patterns for artists' names.
    adjectives: list[str]
    nouns: list[str]
    tempo: list[int]  # The slowest and the fastest, in beats a minute.
    scale: list[int]  # Semitones above the key.
    progressions: list[list[int]]  # A degree of the scale for each bar.
    leads: list[str]  # Voices that carry the tune. They are tags too.
    melodies: list[str]
    bass: Part
    chords: Part
    drums: dict[str, str]
    room: float  # How much reverberation.
    swing: float = 0  # How late an off-beat comes, in beats.
    sevenths: bool = False

    @property
    def neighbours(self) -> list["Genre"]:
        place = GENRES.index(self)
        return [GENRES[place - 1], GENRES[(place + 1) % len(GENRES)]]


_TEXT = Path(__file__).with_suffix(".toml").read_text("utf-8")
GENRES = [Genre(**fields) for fields in tomllib.loads(_TEXT)["genres"]]
