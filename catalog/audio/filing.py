"""Storing a batch of read files, each with its song."""

from collections import Counter
from dataclasses import dataclass, field

from catalog.audio.clips import drop_clips
from catalog.audio.describing import describe_songs
from catalog.audio.reading import Reading
from catalog.audio.succession import Succession
from catalog.audio.walking import Stamp
from catalog.models import AudioFile, Input, Revision
from catalog.models.audio import FEATURES_VERSION, stored_path


@dataclass
class Arrival:
    """A file that is new or has changed."""

    file: AudioFile  # As it now is, and not yet saved.
    before: AudioFile | None  # What was at its path.
    former: AudioFile | None = None  # The file whose song it takes over.
    twin: AudioFile | None = None

    @classmethod
    def of(cls, reading: Reading, stamp: Stamp, before: AudioFile | None) -> "Arrival":
        file = AudioFile(path=stored_path(reading.path), labels=reading.tags, error=reading.error)
        file.size, file.modified, file.features_version = *stamp, FEATURES_VERSION
        if reading.analysis:
            file.duration, file.digest, file.features = reading.analysis
        elif before:  # So that it is known again once it is repaired.
            file.digest, file.labels = before.digest, before.labels
        return cls(file, before)


@dataclass
class Filing:
    succession: Succession
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[tuple[str, str]] = field(default_factory=list)
    overwritten: list[Arrival] = field(default_factory=list)
    """Paths with new audio. They wait until every moved file has claimed its song."""

    def store(self, arrivals: list[Arrival], *, last: bool = False) -> None:
        """Call it in a transaction."""
        self.succession.look_up([arrival.file for arrival in arrivals])
        ready = [arrival for arrival in arrivals if self._trace(arrival)]
        self._save(ready)
        if last:
            self._save([self._keep_song(arrival) for arrival in self.overwritten])

    def report(self, path: str, problem: str) -> None:
        self.counts["failed"] += 1
        self.problems.append((path, problem))

    def _trace(self, arrival: Arrival) -> bool:
        """Find what the file was before. False if that has to wait."""
        file, before = arrival.file, arrival.before
        if file.error or (before and before.named_by_table):
            arrival.former = before
            return True
        arrival.former = self.succession.with_same_audio(file)
        if before and before.song_id and not arrival.former:
            self.overwritten.append(arrival)
            return False
        arrival.former = arrival.former or self.succession.converted_from(file)
        if not arrival.former:
            arrival.twin = self.succession.twin(file)
        if not arrival.twin:
            self.succession.note(file)
        return True

    def _keep_song(self, arrival: Arrival) -> Arrival:
        """New audio under the old names is the same song, unless that has audio elsewhere."""
        before, names = arrival.before, self.succession.names
        if before and names(before) == names(arrival.file):
            others = AudioFile.objects.filter(song=before.song_id, digest=before.digest)
            if not others.exclude(path=before.path).exists():
                arrival.former = before
        return arrival

    def _save(self, arrivals: list[Arrival]) -> None:
        if not arrivals:
            return
        # Read again, since an editor may have merged or deleted the songs during the scan.
        olds = {old.pk: old for a in arrivals for old in (a.before, a.former) if old}
        current = dict(AudioFile.objects.filter(pk__in=olds).values_list("pk", "song"))
        for pk, song in current.items():
            olds[pk].song_id = song
        for arrival in arrivals:
            if former := arrival.former:
                file = arrival.file
                file.song_id = current.get(former.pk, former.song_id)
                file.named_by_table = former.named_by_table
                file.clip = former.clip if former.digest == file.digest else ""
        left = [a.before for a in arrivals if a.before]
        left += [a.former for a in arrivals if a.former and a.former.missing]
        AudioFile.objects.filter(pk__in=[old.pk for old in left]).delete()
        drop_clips({old.clip for old in left} - {a.file.clip for a in arrivals})

        placed = [a for a in arrivals if a.former or a.file.error]
        fresh = [a for a in arrivals if not (a.former or a.file.error)]
        AudioFile.objects.bulk_create(a.file for a in placed)
        retagged = [
            (a.file, a.former.labels)
            for a in placed
            if a.former and a.file.song_id and not a.file.error
        ]
        new = [a.file for a in fresh if not a.twin]
        for file, problem in describe_songs(new, retagged, self.succession.within):
            self.report(file.path, problem)
        for arrival in fresh:
            if arrival.twin:
                arrival.file.song_id = arrival.twin.song_id
        # A file that got no song is left unrecorded, so that the next scan tries it again.
        fresh = [a for a in fresh if a.file.song_id or (a.twin and a.twin.pk)]
        AudioFile.objects.bulk_create(a.file for a in fresh)
        for arrival in (*placed, *fresh):
            self._count(arrival)
        Revision.bump(Input.AUDIO)

    def _count(self, arrival: Arrival) -> None:
        file, before, former = arrival.file, arrival.before, arrival.former
        if file.error:
            self.report(file.path, file.error)
        elif former and former.path != file.path:
            self.counts["moved"] += 1
        else:
            self.counts["changed" if before and before.digest else "added"] += 1
