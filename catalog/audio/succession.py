"""Which song a file already has: as itself retagged, moved, converted or copied."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath

import numpy as np

from catalog.audio.decoding import UnusableError, open_recording
from catalog.audio.naming import completed
from catalog.bulk import batches
from catalog.models import AudioFile
from catalog.names import name_key

CONVERTED = 0.2
"""The most that features differ, as a root mean square, between two encodings of one recording."""


class Succession:
    """Knows the files that are gone or have changed, as they were before this scan."""

    def __init__(self, root: Path | None, former: Iterable[AudioFile]) -> None:
        self._root = root
        self._by_digest: dict[str, list[AudioFile]] = defaultdict(list)
        self._by_names: dict[tuple[str, ...], list[AudioFile]] = defaultdict(list)
        self._present: dict[str, list[AudioFile]] = defaultdict(list)
        self._former, self._taken = set[int](), set[int]()
        for file in former:
            self._former.add(file.pk)
            self._remember(file)

    def within(self, file: AudioFile) -> PurePath:
        """The part of the path that may give names."""
        path = file.location
        inside = self._root and path.is_relative_to(self._root)
        return path.relative_to(self._root or "") if inside else PurePath(path.name)

    def names(self, file: AudioFile) -> tuple[str, ...]:
        labels = completed(file.labels, self.within(file))
        return tuple(name_key(labels.get(column, "")) for column in ("artist", "album", "song"))

    def look_up(self, files: list[AudioFile]) -> None:
        """Learn of the other files, in any folder, that have these files' audio."""
        self._present.clear()
        for digests in batches({file.digest for file in files} - {""}):
            for other in AudioFile.objects.filter(digest__in=digests).order_by("pk"):
                if other.pk in self._former:
                    continue
                if os.path.exists(other.location):  # noqa: PTH110 (Path.exists may raise)
                    self._present[other.digest].append(other)
                else:
                    other.missing = True
                    self._former.add(other.pk)
                    self._remember(other)

    def with_same_audio(self, file: AudioFile) -> AudioFile | None:
        """The file that this one was, before it was moved or retagged. Each is given out once."""
        former = [old for old in self._by_digest.get(file.digest, ()) if self._is_free(old)]
        name = file.location.name
        former.sort(
            key=lambda old: (
                old.path != file.path,
                old.labels != file.labels,
                old.location.name != name,
            )
        )
        return self._take(former)

    def converted_from(self, file: AudioFile) -> AudioFile | None:
        """A missing file with the same names and length, that sounds the same."""
        former = self._by_names.get(self.names(file), ())
        return self._take([o for o in former if self._is_free(o) and _sound_the_same(o, file)])

    def twin(self, file: AudioFile) -> AudioFile | None:
        """A file that is still there, with the same names and the very same audio."""
        for other in self._present[file.digest]:
            if self.names(other) == self.names(file) and _are_identical(other, file):
                return other
        return None

    def note(self, file: AudioFile) -> None:
        """Let later files of the same batch find this one as their twin."""
        self._present[file.digest].append(file)

    def _remember(self, file: AudioFile) -> None:
        if file.digest:
            self._by_digest[file.digest].append(file)
        if file.missing and file.features:
            self._by_names[self.names(file)].append(file)

    def _is_free(self, file: AudioFile) -> bool:
        return file.pk not in self._taken

    def _take(self, former: list[AudioFile]) -> AudioFile | None:
        if not former:
            return None
        self._taken.add(former[0].pk)
        return former[0]


def _sound_the_same(one: AudioFile, other: AudioFile) -> bool:
    if one.features_version != other.features_version:
        return False
    ours, theirs = (np.frombuffer(file.features, "<f4") for file in (one, other))
    as_long = abs((one.duration or 0) - (other.duration or 0)) < 1
    return as_long and bool(np.sqrt(np.mean(np.square(ours - theirs))) < CONVERTED)


def _are_identical(one: AudioFile, other: AudioFile) -> bool:
    """A digest covers only the excerpts. Two edits of a song may differ elsewhere."""
    with (
        suppress(OSError, UnusableError),
        open_recording(one.location) as ours,
        open_recording(other.location) as theirs,
    ):
        return ours.whole_digest() == theirs.whole_digest()
    return False
