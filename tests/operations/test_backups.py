import json
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest

from benchmarks.servers import answers, wait_for
from tests.operations.make_release_home import RELEASES, make_home
from tests.operations.site import Site


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("original")) as site:
        site.backup = make_home(site)
        site.everything = site.do("everything")
        yield site


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, tmp_path):
    url = request.getfixturevalue("database_url") if request.param == "postgresql" else ""
    with Site(tmp_path, DATABASE_URL=url) as site:
        yield site


def succeed(site, *arguments):
    result = site.segue(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def assert_opens(site, backup):
    facts = json.loads(backup.with_suffix(".json").read_text())
    counts, kept = site.do("row_counts"), facts.pop("rows")
    assert {table: count for table, count in kept.items() if counts.get(table, 0) < count} == {}
    assert site.do("furnishing.facts") == facts
    succeed(site, "recompute", "--force", "album-tags", "song-tags")


def test_the_home_under_test_has_rows_in_all_of_our_tables(original):
    empty = {table for table, count in original.do("row_counts").items() if not count}
    assert {table for table in empty if not table.startswith("axes.")} == {"similarity.Shard"}


def test_a_backup_comes_back_whole_through_postgresql_and_into_sqlite(
    original, tmp_path, database_url
):
    with Site(tmp_path / "a", DATABASE_URL=database_url) as moved, Site(tmp_path / "b") as back:
        succeed(moved, "restore", original.backup)
        assert moved.do("everything") == original.everything
        succeed(back, "restore", moved.folder / succeed(moved, "backup").strip())
        assert back.do("everything") == original.everything
        assert (back.home / "secret-key").read_text() == (original.home / "secret-key").read_text()
        assert len({site.do("new_album_id") for site in (original, moved, back)}) == 1
        assert_opens(moved, original.backup)
        assert_opens(back, original.backup)


@pytest.mark.parametrize("backup", sorted(RELEASES.glob("*.zip")), ids=lambda path: path.stem)
def test_the_home_of_each_release_opens(site, backup):
    if site.environment["DATABASE_URL"]:
        succeed(site, "restore", backup)
    else:
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(site.home)
        succeed(site, "migrate")
    assert_opens(site, backup)


def test_restore_overwrites_only_when_asked_and_only_from_a_whole_backup(site, original):
    site.do("stock", 30)
    site.do("store", "covers/not-in-the-backup.jpg")
    before, whole = site.do("everything"), original.backup.read_bytes()
    assert "Add --overwrite" in site.segue("restore", original.backup).stderr
    for damaged in (whole[: len(whole) // 2], whole[:500] + bytes(100) + whole[600:]):
        (site.folder / "bad.zip").write_bytes(damaged)
        assert "it is damaged" in site.segue("restore", "--overwrite", "bad.zip").stderr
    assert site.do("everything") == before
    succeed(site, "restore", "--overwrite", original.backup)
    assert site.do("everything") == original.everything


def test_restore_replaces_a_corrupt_database(original, tmp_path):
    with Site(tmp_path) as site:
        site.home.mkdir()
        (site.home / "segue.sqlite3").write_text("This was once a database. " * 100)
        assert "cannot be read" in site.segue("restore", original.backup).stderr
        succeed(site, "restore", "--overwrite", original.backup)
        assert site.do("everything") == original.everything


def test_a_backup_is_private_and_replaces_no_file_unasked(original):
    assert original.backup.stat().st_mode & 0o077 == 0
    assert "add --overwrite" in original.segue("backup", original.backup).stderr


def test_a_backup_taken_while_serving_and_writing_is_of_one_moment(site):
    site.do("stock", 30)
    site.start("gunicorn", "segue.wsgi", "--no-control-socket", f"--bind=127.0.0.1:{site.port}")
    wait_for(lambda: answers(site.port) and site.get("/albums/1/")[0] == 200)
    stop, written = threading.Event(), []

    def write():
        while not stop.wait(0.01):
            written.append(site.do("add_a_rated_album"))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        wait_for(lambda: written)
        succeed(site, "backup", "live.zip")
    finally:
        stop.set()
        writer.join()
    with zipfile.ZipFile(site.folder / "live.zip") as archive:
        path = archive.extract("segue.sqlite3", site.folder / "live")
    with closing(sqlite3.connect(path)) as copy:
        items, listeners, ratings = (
            copy.execute(f"SELECT count(*) FROM catalog_{table}").fetchone()[0]
            for table in ("item", "listener", "rating")
        )
    assert 0 < items - 30 == listeners == ratings < len(written)
    assert "Stop it first" in site.segue("restore", "--overwrite", "live.zip").stderr
