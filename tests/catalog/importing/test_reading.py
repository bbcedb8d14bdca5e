import gzip
import io
import json
import unicodedata
import zipfile

import polars as pl
import pytest
import xlsxwriter

from catalog.importing import limits
from catalog.importing.reading import delimited
from catalog.importing.report import BadRowsError
from catalog.models import Album, Item
from catalog.models.jobs import JobError
from tests.catalog.importing.catalogue import albums, ratings, weights

CLEAN = "album_id,artist,album,tag,weight\n007,NA,1989,jazz,18.5\n7,Zoé,Nuit,folk,12\n"
FRAME = pl.read_csv(CLEAN.encode(), schema_overrides={"album_id": pl.String, "album": pl.String})


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def workbook(**sheets):
    def write(file):
        with xlsxwriter.Workbook(file) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)

    return saved(write)


CELLS = [
    [],
    ["Spring"],
    FRAME.columns,
    ["007", "NA", 1989, "jazz", 18.5],
    [],
    [7, "Zoé", "Nuit", "folk", 12],
]
SAME = {
    "clean.csv": CLEAN,
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "semicolons.csv": CLEAN.replace(",", ";").replace("18.5", "18,5"),
    "quoted-comma.csv": CLEAN.replace("18.5", '"18,5"'),
    "mark.csv": "\ufeff" + CLEAN,
    "title.csv": "Albums, by artist\n\n" + CLEAN,
    "empty-rows.csv": CLEAN.replace("\n", "\n\n,,,,\n \n"),
    "spaces.csv": CLEAN.replace(",", " , ").replace("Nuit", '"Nuit"').replace("NA", "NA\xa0"),
    "windows.csv": CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "unended.csv": CLEAN.strip(),
    "trailing.csv": CLEAN.replace("\n", ",,\n"),
    "accents.csv": unicodedata.normalize("NFD", CLEAN),
    "synonyms.csv": CLEAN.replace("album_id,artist,album", "Release ID,ARTIST_NAME,release"),
    "joined.csv": CLEAN + CLEAN,
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "a.json": FRAME.write_json(),
    "wrapped.json": json.dumps({"total": 2, "albums": FRAME.to_dicts()}),
    "a.jsonl": FRAME.write_ndjson().replace("\n", "\r\n\n"),
    "old-mac.jsonl": FRAME.write_ndjson().replace("\n", "\r"),
    "a.jsonl.gz": gzip.compress(FRAME.write_ndjson().encode()),
    "a.parquet": saved(FRAME.write_parquet),
    "a.xlsx": workbook(Albums=CELLS, Notes=[["Ask Zoé"]]),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_gives_the_clean_result(load, name):
    load(SAME[name], name=name)
    assert albums() == [("NA", "1989"), ("Zoé", "Nuit")]
    assert dict(Album.objects.values_list("external_id", "title")) == {"007": "1989", "7": "Nuit"}
    assert (weights("1989"), weights("Nuit")) == ({"jazz": 18.5}, {"folk": 12})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_by_name(load, encoding):
    with pytest.raises(JobError, match="--encoding"):
        load(CLEAN.encode(encoding))
    load(CLEAN.encode(encoding), encoding=encoding)
    assert ("Zoé", "Nuit") in albums()


@pytest.mark.parametrize("separator", ",\t")
def test_quotes_inside_names_stay(load, separator):
    names = ['12" Mix', '"Weird Al" Live', 'The "K"', "5'9\""]
    load("\n".join(f"a{separator}{name}" for name in names).join([f"artist{separator}album\n", ""]))
    assert {title for _, title in albums()} == set(names)


@pytest.mark.parametrize("chunk", [30, 1000])
def test_lines_are_counted_through_titles_blanks_and_cells_of_several_lines(
    load, monkeypatch, chunk
):
    monkeypatch.setattr(delimited, "CHUNK", chunk)
    text = (
        'Spring\nAlbum,Year,Notes\n\nA,1999,"one\ntwo\n""three"""\nB,soon,\nC, D,2001,x\n"E,2002\n'
    )
    with pytest.raises(BadRowsError) as error:
        load(text)
    found = [(problem.line, problem.column, problem.value) for problem in error.value.problems]
    assert found == [(7, "Year", "soon"), (8, "", "x"), (8, "Year", "D"), (9, "", None)]
    assert "table.csv, line 7, column Year: “soon” is not a year" in str(error.value)
    assert not Item.objects.exists()
    assert load(text, skip_bad_rows=True).bad_rows == 3
    assert albums() == [(None, "A")]


def test_a_workbooks_bad_row_has_its_number_in_the_sheet(load):
    with pytest.raises(BadRowsError, match=r"a.xlsx, row 7, column weight: “heavy”"):
        load(workbook(Albums=[*CELLS, [8, "A", "B", "pop", "heavy"]]), name="a.xlsx")


def with_formula(place, result):
    """A table that starts at B2 of a second sheet, and has a formula in its first row."""

    def write(file):
        with xlsxwriter.Workbook(file) as book:
            book.add_worksheet("Notes")
            sheet = book.add_worksheet("R&B")
            sheet.write_row(1, 1, ["album", "tag", "weight", "remark"])
            sheet.write_row(2, 1, ["A", "jazz", 5, "good"])
            sheet.write_row(3, 1, ["B", "folk", 5, "good"])
            sheet.write_formula(2, 1 + place, "=X1/X2", None, result)

    return saved(write)


@pytest.mark.parametrize(("result", "shown"), [("#DIV/0!", "#DIV/0!"), ("", "=X1/X2")])
def test_a_formula_without_a_result_is_no_empty_cell(load, result, shown):
    with pytest.raises(BadRowsError, match=f"row 3, column weight: “{shown}”"):
        load(with_formula(2, result), name="a.xlsx")
    load(with_formula(2, result), name="a.xlsx", skip_bad_rows=True)
    assert albums() == [(None, "B")]
    load(with_formula(3, result), name="a.xlsx")
    assert weights("A") == {"jazz": 5}


def test_a_formula_gives_its_result_and_an_error_may_stand_for_none(load):
    load(with_formula(2, 7.5), name="a.xlsx")
    assert weights("A") == {"jazz": 7.5}
    load(with_formula(1, "#N/A"), name="a.xlsx", missing=["#N/A"], ignore=["weight"])
    assert weights("A") == {"jazz": 7.5}


def test_an_export_saved_as_a_workbook_loses_its_guarding_apostrophes(load):
    load(workbook(Albums=[["artist", "album"], ["'+44", "'Tis"]]), name="a.xlsx")
    assert albums() == [("+44", "'Tis")]


def test_decimal_ids_are_those_of_other_files(load):
    rows = pl.DataFrame({"album_id": ["70", "1.5"], "tag": "jazz"})
    load(saved(rows.cast({"album_id": pl.Decimal(20, 2)}).write_parquet), name="a.parquet")
    assert set(Album.objects.values_list("external_id", flat=True)) == {"70", "1.5"}


def test_a_nul_just_below_the_header_is_a_bad_row(load):
    with pytest.raises(BadRowsError, match="line 2, column album"):
        load("artist,album\nZoé,Nu\0it\n")


@pytest.mark.parametrize("separator", ",\t; ")
def test_a_file_with_no_header_is_named_by_columns(load, separator):
    text = "1,14,5\n1,35,1\n".replace(",", separator)
    with pytest.raises(JobError, match="--columns"):
        load(text)
    load(text, "song_id,song,year\n14,Ferry,0\n", columns="listener,song_id,rating", scale="1-5")
    assert ratings() == {("1", "Ferry"): (100, 0), ("1", "35"): (0, 0)}


def test_json_may_nest_and_mix_its_types(load):
    tags = [{"name": "jazz", "count": 4}, {"name": "folk", "count": 1}]
    rows = [
        {"album": {"id": 1, "title": "A"}, "artist": {"name": "Zoé"}, "tags": tags, "x": [1]},
        {"album": {"id": "02", "title": "B"}, "genres": ["Folk, World"], "x": "y"},
    ]
    load(json.dumps(rows), name="a.json")
    assert dict(Album.objects.values_list("key", "artist__name")) == {"1": "Zoé", "02": None}
    assert (weights("A"), weights("B")) == ({"jazz": 20, "folk": 10}, {"Folk, World": 20})


def test_ids_stored_as_floats_stay_whole(load):
    load(saved(pl.DataFrame({"album_id": [7.0, 12345678901.0]}).write_parquet), name="a.parquet")
    assert set(Album.objects.values_list("key", flat=True)) == {"7", "12345678901"}


def zipped(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.csv", CLEAN)


UNREADABLE = {
    "empty.csv": (b"", "is empty"),
    "blank.csv": ("\n\n", "is empty"),
    "header.csv": ("album,tag\n", "no rows"),
    "cut.csv.gz": (SAME["packed.csv.gz"][:-12], "damaged"),
    "cut.parquet": (SAME["a.parquet"][:-50], "damaged"),
    "cut.xlsx": (SAME["a.xlsx"][:-50], "damaged"),
    "cut.json": (SAME["a.json"][:-5], "not valid JSON at line 1"),
    "cut.jsonl": ('{"album": "A"}\n\n{"album": \n', "not valid JSON at line 3"),
    "numbers.json": ("[1, 2]", "no JSON object at record 1"),
    "deep.json": ("[" * 100_000, "damaged"),
    "a.zip": (saved(zipped), "Unpack it"),
    "twice.csv": ("album,year,year\nA,1,2\n", "two columns called “year”"),
    "endless.csv": ("album\n" + "x" * 6_000_000, "limit"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_named_with_its_fault(load, name):
    content, message = UNREADABLE[name]
    with pytest.raises(JobError, match=f"^{name} .*{message}"):
        load(content, name=name)


@pytest.mark.parametrize("name", ["packed.csv.gz", "a.xlsx", "a.parquet", "a.json"])
def test_a_file_past_the_unpacked_limit_is_refused(load, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_UNPACKED", 30)
    monkeypatch.setattr(limits, "MOST_LOADED", 30)
    with pytest.raises(JobError, match="limit"):
        load(SAME[name], name=name)
