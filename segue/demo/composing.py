"""A short piece for a song: its genre's rhythm section, under a tune on its artist's instrument."""

import re
from collections.abc import Iterator
from random import Random

import numpy as np

from segue.demo.catalogue import Song
from segue.demo.genres import Genre
from segue.demo.instruments import RATE, Sound, hit, note

SECONDS = 12
STEPS = 16  # In a bar.
ECHOES = [0.031, 0.053, 0.089, 0.149, 0.241, 0.389]
BASS, CHORDS, TUNE = -2, -1, 0  # Octaves from the key note.


def compose(song: Song) -> Sound:
    """Mono samples between -1 and 1. Every copy of a recording has the same tune."""
    random, genre = Random(song.isrc), song.artist.genre
    track = _Track(genre, song.artist.tempo + random.randint(-3, 3), key=random.randint(62, 67))
    progression = random.choice(genre.progressions)
    call, answer = random.sample(genre.melodies, 2)
    shape = [random.choice([-2, -1, -1, 1, 1, 2]) for _ in range(STEPS)]
    for bar in range(int(SECONDS / track.seconds(STEPS)) + 1):
        root = progression[bar % len(progression)]
        chord = [root, root + 2, root + 4, root + 6][: 4 if genre.sevenths else 3]
        for part, octave in ((genre.bass, BASS), (genre.chords, CHORDS)):
            for step, sign, length in _strokes(part["rhythm"], bar):
                degrees = chord if sign == "x" else [chord[int(sign) - 1]]
                level = part["level"] / len(degrees) ** 0.7 * random.uniform(0.85, 1)
                for degree in degrees:
                    track.play(part["voice"], degree % 7 + 7 * octave, step, length, level)
        for drum, rhythm in genre.drums.items():
            for step, sign, _ in _strokes(rhythm, bar):
                track.add(hit(drum), step, 1 if sign == "x" else 0.5)
        strokes = list(_strokes(answer if bar % 2 else call, bar))
        tune = _phrase(chord, strokes, shape[::-1] if bar % 4 == 3 else shape)
        for (step, _, length), degree in zip(strokes, tune, strict=True):
            track.play(song.artist.lead, degree + 7 * TUNE, step, length, random.uniform(0.4, 0.5))
    return track.mixed()


def _strokes(rhythm: str, bar: int) -> Iterator[tuple[int, str, int]]:
    """When each stroke falls, its sign, and how many steps it is held."""
    for stroke in re.finditer(r"[^.-]-*", rhythm):
        yield bar * STEPS + stroke.start(), stroke.group()[0], len(stroke.group())


def _phrase(chord: list[int], strokes: list[tuple[int, str, int]], shape: list[int]) -> list[int]:
    """Degrees that follow the shape, and come to rest on the chord on beats and long notes."""
    restful = [degree for degree in range(-2, 10) if degree % 7 in {tone % 7 for tone in chord}]
    degrees, degree = [], 4
    for (step, _, length), move in zip(strokes, shape, strict=False):
        degree = min(max(degree + move, -1), 8)
        if step % 4 == 0 or length > 2:
            degree = min((abs(rest - degree - move / 4), rest) for rest in restful)[1]
        degrees.append(degree)
    return degrees


class _Track:
    def __init__(self, genre: Genre, tempo: int, key: int) -> None:
        self.genre, self.tempo, self.key = genre, tempo, key
        self.samples = np.zeros(SECONDS * RATE, np.float32)

    def seconds(self, steps: float) -> float:
        return steps / 4 * 60 / self.tempo

    def play(self, voice: str, degree: int, step: int, length: int, level: float) -> None:
        octave, place = divmod(degree, 7)
        pitch = self.key + 12 * octave + self.genre.scale[place]
        self.add(note(voice, pitch, round(0.9 * self.seconds(length), 2)), step, level)

    def add(self, sound: Sound, step: int, level: float) -> None:
        swung = step + (4 * self.genre.swing if step % 4 == 2 else 0)
        place = self.samples[int(self.seconds(swung) * RATE) :][: len(sound)]
        place += level * sound[: len(place)]

    def mixed(self) -> Sound:
        mix = self.samples.copy()
        for delay in ECHOES:  # Echoes of echoes, which thicken into a room.
            late = int(delay * RATE)
            mix[late:] += 0.6 * self.genre.room * mix[:-late]
        mix[-2 * RATE :] *= np.linspace(1, 0, 2 * RATE, dtype=np.float32)
        mix *= 0.8 / np.abs(mix).max()
        return mix
