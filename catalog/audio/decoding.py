"""Reading stretches of a music file as samples. Files are only ever opened for reading."""

import errno
import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

Samples = NDArray[np.float32]

SHORTEST = 0.95
"""A second, less what a codec may trim. Anything briefer is a click or a fragment, and no song."""
SILENCE = 10 ** (-70 / 20)
"""The RMS level below which EBU R128 also hears nothing."""
# Left to itself FFmpeg also reads playlists, whatever their suffix, and opens what they name.
_ONLY_MUSIC = {"format_whitelist": "mp3,flac,ogg,mov,wav,aac,aiff", "protocol_whitelist": "none"}
_RESAMPLING = {"filter_size": "16", "kaiser_beta": "6", "linear_interp": "0"}
_RESAMPLED_AT_ONCE = 16_384
_RUN_UP = 0.25
"""Seconds decoded ahead of a stretch, since a packet leans on those before it."""


class UnusableError(Exception):
    """What is wrong with a file's audio, in a sentence."""


@dataclass(frozen=True)
class Recording:
    container: InputContainer

    @property
    def duration(self) -> float:
        return max(self.container.duration or 0, 0) / av.time_base

    def read(self, start: float, seconds: float, rate: int, layout: str) -> Samples:
        """A row for each channel of the layout. It is shorter where the file ends."""
        frames, parts = self._frames(start), []
        first = next(frames, None)
        early = max(start - first.time, 0) if first and first.time is not None else 0
        joined = _joined(chain([first], frames), early + seconds) if first else ()
        for _, alike in groupby(joined, attrgetter("format.name", "layout.name", "rate")):
            resampler = av.AudioResampler("fltp", layout, rate, options=_RESAMPLING, threads=1)
            for frame in chain(alike, [None]):
                parts += [part.to_ndarray() for part in resampler.resample(frame)]
        nothing = np.zeros((av.AudioLayout(layout).nb_channels, 0), np.float32)
        samples = np.hstack([nothing, *parts], dtype=np.float32)
        if not np.isfinite(samples.sum()):
            raise UnusableError("It is damaged: some of its samples are not numbers.")
        return samples[:, round(early * rate) :][:, : round(seconds * rate)]

    def audible(self, start: float, seconds: float, rate: int, layout: str) -> Samples:
        """As `read`; but if that stretch is silent or cut off, the first one that is not."""
        heard = 0.0
        for at in (start, *np.arange(0, max(self.duration, 1), seconds * 0.9).tolist()):
            samples = self.read(at, seconds, rate, layout)
            if samples.shape[1] >= SHORTEST * rate and has_sound(samples):
                return samples
            if not samples.size and at != start:
                break
            heard = max(heard, samples.shape[1] / rate)
        if not heard:
            raise UnusableError("It is damaged: none of its audio can be decoded.")
        if heard < SHORTEST:
            raise UnusableError("It is too short: it lasts less than a second.")
        raise UnusableError("It is silent.")

    def whole_digest(self) -> str:
        """A hash of all the encoded audio, and of none of the tags."""
        digest = hashlib.sha256()
        for packet in self.container.demux(audio=0):
            digest.update(bytes(packet))
        return digest.hexdigest()

    def _frames(self, start: float) -> Iterator[av.AudioFrame]:
        """Like a player, skip a damaged packet, and stop where the file breaks off."""
        start = max(start - _RUN_UP, 0)
        try:
            self.container.seek(round(start * av.time_base))
        except av.FFmpegError:
            if start:
                return
        stream = self.container.streams.audio[0]
        decode, ticks = stream.codec_context.decode, float(1 / (stream.time_base or 1))
        first = start * ticks
        with suppress(av.InvalidDataError, av.EOFError):
            for packet in self.container.demux(stream):
                if first:  # A seek lands early, by as much as the format likes.
                    if packet.pts is not None and packet.pts + (packet.duration or 0) < first:
                        continue
                    first = 0
                try:
                    yield from decode(packet)
                except av.FFmpegError:
                    continue


def _joined(frames: Iterator[av.AudioFrame], seconds: float) -> Iterator[av.AudioFrame]:
    """That many seconds, in long frames, since each call of a resampler has a price."""
    waiting, room = av.AudioFifo(), 0
    for frame in frames:
        frame.pts = None
        try:
            waiting.write(frame)
        except ValueError:  # The rate or the channels changed midway.
            yield from filter(None, [waiting.read()])
            waiting = av.AudioFifo()
            waiting.write(frame)
        if waiting.samples > room and (joined := waiting.read()):
            yield joined
            seconds -= joined.samples / joined.rate
            if seconds <= 0:
                return
            room = min(_RESAMPLED_AT_ONCE, int(seconds * joined.rate))
    yield from filter(None, [waiting.read()])


@contextmanager
def open_recording(path: str | Path) -> Iterator[Recording]:
    """Raises OSError if the file cannot be read, and UnusableError if it is no good."""
    with Path(path).open("rb") as file:
        source = _without_repeated_headers(file)
        try:
            with av.open(source, "r", options=_ONLY_MUSIC, metadata_errors="ignore") as container:
                if not container.streams.audio or not container.streams.audio[0].codec_context:
                    raise UnusableError("It holds no audio that can be decoded.")
                yield Recording(container)
        except (av.FFmpegError, OSError) as error:
            # A damaged file can send FFmpeg to a place before its start: no fault of the disk's.
            if not isinstance(error, av.FFmpegError) and error.errno != errno.EINVAL:
                raise
            raise UnusableError("It is damaged, or not in a known audio format.") from error


def has_sound(samples: Samples) -> bool:
    return bool(samples.size and samples.std(axis=-1).max() > SILENCE)


def _without_repeated_headers(file: BinaryIO) -> BinaryIO:
    """Some editors leave a second copy of the Vorbis headers on an early page of an Ogg file.

    Players built on libvorbis pass over it, and FFmpeg refuses the file. So leave that page out.
    """
    for number in range(8):
        start, header = file.tell(), file.read(27)
        if len(header) < 27 or not header.startswith(b"OggS"):
            break
        page = file.read(sum(file.read(header[26])))
        if number and page.startswith(b"\x01vorbis") and not header[5] & 2:
            rest = file.read()
            file.seek(0)
            return io.BytesIO(file.read(start) + rest)
    file.seek(0)
    return file
