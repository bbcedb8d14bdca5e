"""What every command promises, and `serve` where it cannot start."""

import re
import socket
import sqlite3
from contextlib import closing

import pytest

from benchmarks.servers import free_port
from segue.cli import USAGE
from tests.operations.site import ROOT, Site


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


@pytest.mark.parametrize("on_postgresql", [False, True])
def test_commands_started_together_on_an_empty_home_all_work(site, on_postgresql, request):
    url = request.getfixturevalue("database_url") if on_postgresql else ""
    (site.folder / "tags.csv").write_text("album,tag\nTide,jazz\nEmber,jazz\n")
    commands = [["recompute"], ["recompute"], ["import", "tags.csv"], ["backup"]]
    started = [site.start("segue", *command, DATABASE_URL=url) for command in commands]
    assert [process.wait(300) for process in started] == [0] * 4, site.log
    assert site.segue("recompute", "album-tags", DATABASE_URL=url).returncode == 0
    assert len(site.segue("export", "album-tags", DATABASE_URL=url).stdout.splitlines()) == 3


def test_a_first_start_that_was_cut_short_is_finished_by_the_next(site):
    site.segue("migrate")
    with closing(sqlite3.connect(site.home / "segue.sqlite3")) as database:
        database.executescript(
            "DELETE FROM django_migrations WHERE app = 'segue.ready';"
            "DELETE FROM similarity_placement; DELETE FROM similarity_method"
        )
    assert site.segue("recompute", "album-tags").returncode == 0


def test_data_from_a_later_release_is_refused(site):
    site.segue("migrate")
    with closing(sqlite3.connect(site.home / "segue.sqlite3")) as database:
        database.executescript(
            "INSERT INTO django_migrations VALUES (NULL, 'catalog', '9999_later', '2030-01-01')"
        )
    assert "later release" in site.segue("recompute").stderr


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("SEGUE_HOME", "log", "It is not a folder."),
        ("SEGUE_PRIVATE", "ture", "SEGUE_PRIVATE must be true or false, not “ture”."),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:{port}/x", "Cannot use the database x"),
        ("DATABASE_URL", "sqlite:///log", "Cannot use the database log"),
    ],
)
def test_a_bad_set_up_is_a_sentence(site, variable, value, said):
    site.log_file.write_text("Not a folder, and not a database. " * 100)
    result = site.segue("recompute", **{variable: value.format(port=free_port())})
    assert (result.returncode, result.stdout) == (1, "")
    assert said in result.stderr
    assert "hunter2" not in result.stderr


def test_help_names_real_commands_and_makes_no_home(site):
    listed = re.findall(r"^  (\w+) ", USAGE, re.MULTILINE)
    assert set(listed) == {path.stem for path in ROOT.glob("segue/management/commands/[a-z]*.py")}
    assert "--port" in site.segue("serve", "--help").stdout
    assert not site.home.exists()


def test_serve_says_why_it_cannot_start(site):
    with socket.create_server(("127.0.0.1", site.port)):
        result = site.segue("serve", "--port", site.port)
    assert (result.returncode, f"Port {site.port} is taken" in result.stderr) == (1, True)
    result = site.segue("serve", "--port", site.port, SEGUE_HOSTS="https://music.example.org")
    assert (result.returncode, "HINT: Give names alone" in result.stderr) == (1, True)


def test_warming_up_leaves_a_preview_nothing_to_compile(site):
    site.do("stock", 50)
    with Site(site.folder) as fresh:
        assert fresh.do("compiled_after_warming_up") == 0
