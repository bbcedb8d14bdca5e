"""Writing the fictional songs as a folder of tagged music files."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av

from segue.demo.catalogue import Album, Song
from segue.demo.composing import compose
from segue.demo.instruments import RATE

Track = tuple[Album, Song]


@contextmanager
def recording(albums: list[Album], folder: Path, report: Callable[[float], None]) -> Iterator[None]:
    """Another process records while the block runs. This one then joins in from the other end."""
    tracks = [(album, song) for album in albums for song in album.songs]
    tracks.sort(key=lambda track: track[1].artist.genre.name)  # So that notes are played again.
    other = multiprocessing.get_context("spawn").Process(target=_record_all, args=(tracks, folder))
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # It inherits this: we will stop it.
    try:
        other.start()
    finally:
        signal.signal(signal.SIGINT, handler)
    try:
        yield
        for done, (album, song) in enumerate(reversed(tracks)):
            report(done / len(tracks))
            _record(album, song, folder)
    finally:
        other.terminate()
        other.join()
    for draft in folder.glob("*/*.part"):
        draft.unlink(missing_ok=True)


def _record_all(tracks: list[Track], folder: Path) -> None:
    parent = multiprocessing.parent_process()
    for album, song in tracks:
        if parent and parent.is_alive():
            _record(album, song, folder)


def _record(album: Album, song: Song, folder: Path) -> None:
    number = album.songs.index(song) + 1
    path = folder / album.id / f"{number:02}.mp3"
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.part")
    frame = av.AudioFrame.from_ndarray(compose(song)[None], format="fltp", layout="mono")
    frame.rate = RATE
    with av.open(draft, "w", format="mp3") as file:
        file.metadata.update(
            title=song.title,
            artist=song.artist.name,
            album=album.title,
            album_artist=album.artist_name,
            track=str(number),
        )
        quick = {"b": "56k", "compression_level": "9"}
        stream = file.add_stream("libmp3lame", RATE, quick, layout="mono")
        file.mux([*stream.encode(frame), *stream.encode(None)])
    draft.replace(path)
