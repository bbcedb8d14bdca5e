"""Reading stretches of a music file as samples. Files are only ever opened for reading."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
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
_RESAMPLED_AT_ONCE = 16_384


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
        if not self._seek(start):
            return np.zeros((av.AudioLayout(layout).nb_channels, 0), np.float32)
        wanted, parts = round(seconds * rate), []
        resampler, form = None, None
        for frame in self._joined(start, seconds):
            if form != (form := (frame.format.name, frame.layout.name, frame.rate)):
                resampler = av.AudioResampler("fltp", layout, rate, threads=1)
            assert resampler
            parts += resampler.resample(frame)
        parts += resampler.resample(None) if resampler else []
        nothing = np.zeros((av.AudioLayout(layout).nb_channels, 0), np.float32)
        samples = np.hstack([nothing, *(part.to_ndarray() for part in parts)], dtype=np.float32)
        if not np.isfinite(samples.sum()):
            raise UnusableError("It is damaged: some of its samples are not numbers.")
        return samples[:, :wanted]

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

    def _seek(self, start: float) -> bool:
        try:
            self.container.seek(round(start * av.time_base))
        except av.FFmpegError:
            return not start
        return True

    def _joined(self, start: float, seconds: float) -> Iterator[av.AudioFrame]:
        """The stretch in long frames, since each call of a resampler has a price."""
        waiting, first = av.AudioFifo(), True
        for frame in self._frames():
            time, rate = frame.time, frame.rate
            if first and time is not None and time + frame.samples / rate <= start:
                continue  # A seek lands early, by as much as the format likes.
            frame.pts = None
            try:
                waiting.write(frame)
            except ValueError:  # The rate or the channels changed midway.
                yield from filter(None, [waiting.read()])
                waiting = av.AudioFifo()
                waiting.write(frame)
            if first and time is not None and (early := round((start - time) * rate)) > 0:
                waiting.read(early)
                seconds += early / rate
            first, seconds = False, seconds - frame.samples / rate
            if seconds <= 0:
                break
            if waiting.samples >= _RESAMPLED_AT_ONCE:
                yield from filter(None, [waiting.read()])
        yield from filter(None, [waiting.read()])

    def _frames(self) -> Iterator[av.AudioFrame]:
        """Like a player, skip a damaged packet, and stop where the file breaks off."""
        with suppress(av.InvalidDataError, av.EOFError):
            for packet in self.container.demux(self.container.streams.audio[0]):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    continue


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
        except av.FFmpegError as error:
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
