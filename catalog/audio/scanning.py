"""A scan: compare a folder with what is stored, and read what is new or has changed."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from catalog import jobs
from catalog.audio.covers import update_covers
from catalog.audio.filing import Arrival, Filing
from catalog.audio.reading import read_files
from catalog.audio.succession import Succession
from catalog.audio.walking import Found, Stamp, walk
from catalog.bulk import batches
from catalog.models import AudioFile, Input, Revision
from catalog.models.audio import FEATURES_VERSION, Scan, location_of, stored_path
from catalog.models.jobs import JobError

FILES_PER_BATCH = 250
MOST_PROBLEMS = 10_000


def scan_folder(folder: str | Path) -> Scan:
    """Scan here and now. Raises JobError if it fails; a bad file is only one of its `problems`."""
    scan = Scan.of(folder)
    jobs.perform(scan)
    if scan.state != Scan.State.DONE:
        raise JobError(scan.error or "The scan was cut short. Run it again to finish.")
    return scan


def perform_scan(scan: Scan) -> None:
    if scan.path and not os.path.isdir(scan.location):  # noqa: PTH112 (Path.is_dir may raise)
        raise JobError(f"{scan.path} is not a folder. Is its disk mounted? Nothing was changed.")
    scan.report(0, "Looking for files")
    with FileLock(settings.SEGUE_HOME / "scan.lock"):  # Two scans would both add each new song.
        _scan(scan)


def _scan(scan: Scan) -> None:
    prefix = scan.path and scan.path.rstrip(os.sep) + os.sep
    found = walk(scan.location) if scan.path else _named_files()
    stored = AudioFile.objects.filter(path__startswith=prefix)
    if not scan.path:
        stored = stored.filter(named_by_table=True, features_version=0)
    columns = "path", "pk", "size", "modified", "features_version", "missing"
    unread, changed, gone, back = dict(found.files), [], [], []
    for path, pk, size, modified, version, missing in stored.values_list(*columns):
        if not path.startswith(prefix):  # SQLite's LIKE ignores case.
            continue
        location = str(location_of(path)) if "%" in path else path
        if location not in found.files:
            gone.append(pk)
        elif found.files[location] != (size, modified) or version != FEATURES_VERSION:
            changed.append(pk)
        else:
            del unread[location]
        if missing and location in found.files:
            back.append(pk)
    _mark(scan, gone, missing=True)
    _mark(scan, back, missing=False)
    unchanged = len(found.files) - len(unread)

    before = {str(file.location): file for file in _files(changed)}
    absent = list(_files(gone)) if unread else []
    moved = _follow_moves(scan, absent, unread, before)
    former = [*before.values(), *(file for file in absent if file.missing)]
    filing = Filing(Succession(scan.location if scan.path else None, former))
    filing.counts.update(unchanged=unchanged, moved=moved)
    for path, problem in found.problems:
        filing.report(stored_path(path), problem)
    _read(scan, filing, unread, before)

    scan.report(1, "Reading covers")
    earlier = Scan.objects.filter(path=scan.path, state=Scan.State.DONE).order_by("pk").last()
    since = earlier.created_at if earlier else None
    filing.counts["covers"] = update_covers(prefix, unread, before, found.covers, since)
    filing.counts["missing"] = sum(
        AudioFile.objects.filter(pk__in=batch, missing=True).count() for batch in batches(gone)
    )
    scan.update_claimed(counts=dict(+filing.counts), problems=filing.problems[:MOST_PROBLEMS])


def _named_files() -> Found:
    found = Found()
    for file in AudioFile.objects.filter(named_by_table=True, features_version=0).only("path"):
        with suppress(OSError):
            found.files[str(file.location)] = Stamp.of(file.location.stat())
    return found


def _files(pks: list[int]) -> Iterator[AudioFile]:
    for batch in batches(pks):
        yield from AudioFile.objects.filter(pk__in=batch)


def _mark(scan: Scan, pks: list[int], *, missing: bool) -> None:
    for batch in batches(pks):
        with scan.owned():
            if AudioFile.objects.filter(pk__in=batch, missing=not missing).update(missing=missing):
                Revision.bump(Input.AUDIO)


def _follow_moves(
    scan: Scan, absent: list[AudioFile], unread: dict[str, Stamp], before: dict[str, AudioFile]
) -> int:
    """Take out of `unread` the files that only changed folders. They need no decoding."""
    left, arrived, moved = defaultdict(list), defaultdict(list), []
    for file in absent:
        left[file.location.name, file.size, file.modified].append(file)
    for path, stamp in unread.items():
        arrived[Path(path).name, *stamp].append(path)
    for key, (file, *namesakes) in left.items():
        paths = arrived.get(key, [])
        certain = len(paths) == 1 and not namesakes and paths[0] not in before
        if certain and file.features_version == FEATURES_VERSION:
            file.path, file.missing = stored_path(paths[0]), False
            moved.append(file)
            del unread[paths[0]]
    for batch in batches(moved, FILES_PER_BATCH):
        with scan.owned():
            AudioFile.objects.bulk_update(batch, ["path", "missing"])
            Revision.bump(Input.AUDIO)
    return len(moved)


def _read(
    scan: Scan, filing: Filing, unread: dict[str, Stamp], before: dict[str, AudioFile]
) -> None:
    arrivals = []
    # Known paths go first, so that a retagged file has its song before any copy can claim it.
    paths = sorted(unread, key=lambda path: path not in before)
    for done, reading in enumerate(read_files(paths), 1):
        scan.report(done / len(paths), f"{done:,} of {len(paths):,} files")
        if reading.passing:
            filing.report(stored_path(reading.path), reading.error)
        else:
            arrivals.append(Arrival.of(reading, unread[reading.path], before.get(reading.path)))
        # An album's files stay in one batch, since they fill gaps in each other's tags.
        midway = len({Path(path).parent for path in paths[done - 1 : done + 1]}) == 1
        if len(arrivals) >= FILES_PER_BATCH * (2 if midway else 1) or done == len(paths):
            with scan.owned():
                filing.store(arrivals, last=done == len(paths))
            arrivals = []
