"""Large imports: many short transactions, any of which may be the last."""

import threading
from contextlib import contextmanager
from itertools import count

import pytest
from django.db import connection, transaction

from catalog.importing import ratings as rating_stage
from catalog.importing import saving, session, writing
from catalog.importing.options import Options
from catalog.importing.pipeline import import_files
from catalog.importing.reading.files import Source
from catalog.models import Artist, Item, Listener, Play, Rating, Song, Tag, TagVote, TagWeight
from catalog.rating import rate
from tests.catalog.importing.catalogue import ratings, write

FILES = {
    "songs.csv": "artist,album,song,tags\nA,X,a,jazz\nA,X,b,folk\nB,Y,c,jazz;pop\n",
    "votes.csv": "user,song,tag\nana,a,calm\nben,a,calm\nben,c,calm\n",
    "plays.csv": "user,song,ts\nana,a,170000000\nana,a,170000900\n"
    "ben,b,170000000\ncy,c,170000000\n",
}


class KilledError(Exception):
    pass


@pytest.fixture
def sources(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "ROWS_IN_ONE_TRANSACTION", 0)
    monkeypatch.setattr(session, "ROWS_PER_BATCH", 2)
    monkeypatch.setattr(saving, "RECORDS_PER_BATCH", 2)
    monkeypatch.setattr(rating_stage, "ROWS_PER_PART", 3)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return [Source(name, tmp_path / name) for name in FILES]


def catalogue():
    weights = TagWeight.objects.values_list("item__key", "tag__name", "weight")
    counts = [model.objects.count() for model in (Artist, Item, Play, TagVote)]
    return set(weights), ratings(), counts


def test_running_again_finishes_an_import_killed_at_any_point(db, sources):
    import_files(sources, Options())
    whole = catalogue()
    assert whole[1] == {("ana", "a"): (None, 2), ("ben", "b"): (None, 1), ("cy", "c"): (None, 1)}
    for survived in count():
        for model in (Item, Artist, Tag, Listener):
            model.objects.all().delete()
        commits = iter(range(survived))

        @contextmanager
        def dying(commits=commits):
            with transaction.atomic():
                yield
                if next(commits, None) is None:
                    raise KilledError

        try:
            import_files(sources, Options(), guard=dying)
            break
        except KilledError:
            import_files(sources, Options())
            assert catalogue() == whole
    assert survived > 7


def test_a_visitor_rates_between_any_two_batches(transactional_db, sources):
    write({"artist": "B", "album": "Y", "song": "c", "listener": "cy", "rating": None})
    song, listener = Song.objects.get(), Listener.objects.get()

    def visit():
        rate(listener, song, 90)
        connection.close()

    def watcher(progress, step):
        assert not connection.in_atomic_block

    @contextmanager
    def after_a_visit():
        if Play.objects.count() == 3:  # The last batch has been worked out, and not yet written.
            (visitor := threading.Thread(target=visit)).start()
            visitor.join()
        with transaction.atomic():
            yield

    import_files(sources, Options(), watcher, after_a_visit)
    assert ratings()["cy", "c"] == (90, 1)


def test_progress_only_rises(db, sources):
    seen = []
    import_files(sources, Options(), lambda progress, step: seen.append(round(progress, 9)))
    assert seen == sorted(seen)
    assert 0 <= seen[0] < 0.9 < seen[-1] <= 1


def test_a_listener_deleted_meanwhile_leaves_no_stray_rating(transactional_db, sources):
    erased = []

    def watcher(progress, step):
        if step == "writing ratings" and not erased:
            erased.append(Listener.objects.filter(external_id="cy").delete())

    sources[-1].path.write_text("user,song,plays\ncy,c,3\n")
    import_files(sources, Options(), watcher)
    assert erased
    assert Rating.objects.get().listener == Listener.objects.get(external_id="cy")
