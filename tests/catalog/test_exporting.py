import csv
import io
import random
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from catalog import merging, tagging
from catalog.exporting import export_catalogue
from catalog.models import Artist, Item, Listener, Tag
from catalog.spreadsheets import csv_cell, write_csv
from tests.catalog.importing.catalogue import INPUTS, edit, write
from tests.factories import make_album, publish

FORMULAS = ["=1+1", "+44", "-ish", "@home", "'=quoted", "'Tis", 'a, "b"']
METHODS = ["album-tags", "song-tags", "album-ratings", "song-ratings"]


def exported(*arguments):
    call_command("export", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


def lists():
    return [exported(publish(slug).slug, *exact) for slug in METHODS for exact in ([], ["--exact"])]


def tables(folder):
    export_catalogue(folder)
    return {path.name: sorted(path.read_text().splitlines()) for path in folder.iterdir()}


def fill():
    """A catalogue with many ties, and one of everything that could be lost on the way."""
    rng = random.Random(1)
    named = [
        {"artist": f"Artist {n % 5}", "album": f"Album {n % 20}", "song": FORMULAS[n % 7]}
        | ({"song_id": f"={n}"} if n % 3 else {"song_uri": f"x:{n}"})
        for n in range(60)
    ]
    write(
        *(row | {"tags": rng.sample(FORMULAS, 2), "year": 1990 + n} for n, row in enumerate(named))
    )
    for listener in FORMULAS:
        write(
            *(
                row | {"listener": listener, "rating": 100 - 100 / rng.randint(1, 6)}
                for row in rng.sample(named, 40)
            )
        )
    played = {"listener": "ana", "played_at": datetime(2024, 1, 1, 1, 1, 1, 5000, UTC)}
    write(named[0] | played, named[1] | {"listener": "ana", "tag_id": "9", "tag": "calm"})
    write(
        {"album_id": "bare"},
        {"song_id": "on bare", "album_id": "bare", "artist": "A", "year": 2000},
    )
    edit(Item.objects.get(key="bare"), artist=None, year=None)
    first, second, third, fourth = Item.objects.filter(title__startswith="Album")[:4]
    tagging.edit_weights(
        [first.pk], dict.fromkeys(first.tag_weights.values_list("tag", flat=True)[:2], 0)
    )
    tagging.edit_weights([second.pk], {tagging.tag_named("calm").pk: 7.25})
    tagging.merge_tags(tagging.tag_named("+44"), tagging.tag_named("-ish"))
    tagging.set_ignored([tagging.tag_named("@home").pk], True)
    merging.merge_items(third, fourth)
    edit(second, title="Renamed")
    edit(make_album("Hidden", "A", {"calm": 3}), hidden=True)
    make_album("Hits", "A", {"calm": 3})
    make_album("Hits", "A", {"calm": 3}, external_id="zz")


def test_the_catalogue_comes_back_with_the_same_lists(db, tmp_path):
    fill()
    before, written = lists(), tables(tmp_path / "first")
    assert min(text.count("\n") for text in before) > 20
    for model in (Item, Artist, Tag, Listener):
        model.objects.all().delete()
    call_command("import", *sorted((tmp_path / "first").iterdir(), reverse=True))
    assert tables(tmp_path / "second") == written
    assert lists() == before
    cells = [cell for lines in written.values() for row in csv.reader(lines) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_namesakes_with_no_ids_stay_two(db, tmp_path):
    for title in "AB":
        make_album(title, Artist.objects.create(name="Twin"))
    export_catalogue(tmp_path)
    for model in (Item, Artist):
        model.objects.all().delete()
    call_command("import", *tmp_path.iterdir())
    assert Item.objects.values("artist").distinct().count() == 2


@pytest.mark.parametrize("text", FORMULAS)
def test_a_cell_is_written_the_same_alone_as_in_a_row(text):
    write_csv(out := io.StringIO(), [text], [[-1.5]])
    assert out.getvalue() == f"{csv_cell(text)}\n-1.5\n"


def test_export_says_what_is_missing(db):
    with pytest.raises(CommandError, match="segue recompute album-tags"):
        exported("album-tags")
    with pytest.raises(CommandError, match="from 1 to 50"):
        exported("album-tags", "--top=51")


def test_shown_lists_are_varied_and_exact_ones_are_not(db):
    for title in "ABCDE":
        make_album(title, "Zoé", {"jazz": 20})
    publish("album-tags")
    options = [], ["--exact"], ["--exact", "--top=3"], ["--other-artists"]
    assert [exported("album-tags", *each).count("\n") - 1 for each in options] == [10, 20, 15, 0]


def test_the_commands_take_a_file_to_its_lists_on_an_empty_home(segue):
    assert "albums: 2 added" in segue("import", INPUTS / "worked-example.csv").stdout
    segue("recompute", "album-tags")
    header, *rows = csv.reader(segue("export", "album-tags", "--exact").stdout.splitlines())
    assert header == ["source", "rank", "target", "score"]
    assert [row[:3] for row in rows] == [["A", "1", "B"], ["B", "1", "A"]]
    assert [float(row[3]) for row in rows] == pytest.approx([-2.844211, -0.402737], abs=1e-4)
    failed = segue("import", "absent.csv", check=False)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "absent.csv cannot be read" in failed.stderr
