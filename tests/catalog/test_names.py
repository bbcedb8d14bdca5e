import unicodedata

import pytest

from catalog.names import key_of_names, name_key, recording_title, search_key, tag_key


@pytest.mark.parametrize(
    "spellings",
    [
        ["Hip-Hop", "hip hop", "HIPHOP", " hip\u00a0hop ", "hip–hop"],
        ["Variété", unicodedata.normalize("NFD", "variété")],
        ["Пост-рок", "пост рок"],
    ],
)
def test_case_spacing_and_hyphens_make_no_new_tag(spellings):
    assert len({tag_key(spelling) for spelling in spellings}) == 1


def test_symbols_and_other_scripts_never_collapse():
    tags = ["C", "C++", "C#", "рок", "джаз", "ロック", "爵士", "がっき", "かっき", "-", "--", "<3"]
    keys = {tag_key(tag) for tag in tags}
    assert len(keys) == len(tags)
    assert "" not in keys


def test_keys_of_long_names_are_short_and_still_differ():
    first, second = (key_of_names("音" * 500, "楽" * 500, title) for title in ("One", "Two"))
    assert first != second
    assert len(first.encode()) < 2700


def test_search_ignores_case_and_accents():
    assert search_key("Zoé  MØLLER Straße") == "zoe moller strasse"


@pytest.mark.parametrize(
    ("title", "recording"),
    [
        ("Low Tide - Remastered 2024", "low tide"),
        ("Low Tide (2011 Digital Remaster)", "low tide"),
        ("Low Tide [Deluxe Edition] (Explicit)", "low tide"),
        ("Low Tide (Album Version)", "low tide"),
        ("Low Tide - Mono", "low tide"),
        ("Low Tide - Part 2 - 2009 Remaster", "low tide - part 2"),
        ("Low Tide (Live)", "low tide (live)"),
        ("Low Tide (Live; Remastered)", "low tide (live)"),
        ("Low Tide (Stereo Hearts Mix)", "low tide (stereo hearts mix)"),
        ("(Remastered)", "(remastered)"),
    ],
)
def test_a_reissue_has_the_title_of_its_recording(title, recording):
    assert recording_title(name_key(title)) == recording
