import polars as pl
import pytest

from catalog import jobs
from catalog.audio.attaching import waiting_scan
from catalog.audio.scanning import scan_folder
from catalog.importing.report import BadRowsError
from catalog.importing.writing import write_table
from catalog.models import AudioFile, Song
from catalog.models.audio import Scan
from tests.music import write_music

ADD = "/admin/catalog/scan/add/"


def name_file(path):
    write_table(pl.DataFrame({"song_id": ["7"], "song": ["Ours"], "audio": [path]}))


def test_a_table_gives_a_song_its_file_whatever_the_tags_say(music):
    write_music(music / "in" / "a.flac", 1, title="Theirs", artist="Someone")
    name_file("in\\a.flac")
    jobs.perform(waiting_scan())
    name_file("in/a.flac")
    assert waiting_scan() is None
    assert scan_folder(music).counts == {"unchanged": 1}
    file = AudioFile.objects.get()
    assert (file.song, file.song.title, file.song.duration) == (Song.objects.get(), "Ours", 2)
    assert file.features


def test_naming_another_file_replaces_the_first(music):
    for number in (1, 2):
        name_file(write_music(music / f"{number}.wav", number).name)
    assert AudioFile.playable().get().location.name == "2.wav"


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("../beside.wav", "outside the music folder"),
        ("link.wav", "outside the music folder"),
        ("notes.txt", "ends in one of"),
        ("none.wav", "no such file"),
        ("x" * 300 + ".wav", "no such file"),
    ],
)
def test_a_table_can_name_only_music_inside_the_folder(music, path, reason):
    (music / "link.wav").symlink_to(write_music(music.parent / "beside.wav", 1))
    with pytest.raises(BadRowsError) as refusal:
        name_file(path)
    assert reason in refusal.value.problems[0].message
    assert not Song.objects.exists()


def test_an_editor_scans_the_music_folder_and_sees_what_failed(music, admin_client):
    write_music(music / "good.wav", 1)
    (music / "<b>bad.mp3").write_text("not music")
    assert "outside the music folder" in admin_client.post(ADD, {"path": ".."}).text
    page = admin_client.post(ADD, {"path": ""}).url
    jobs.perform(Scan.objects.get())
    report = admin_client.get(page).text
    assert "1 added, 1 failed" in report
    assert "&lt;b&gt;bad.mp3</td>" in report
    failed = admin_client.get("/admin/catalog/audiofile/?state=failed").text
    assert ("bad.mp3" in failed, "good.wav" in failed) == (True, False)


def test_an_editor_has_a_file_read_again_or_forgets_it(music, admin_client):
    file = write_music(music / "a.wav", 1)
    scan_folder(music)
    for action, counts in [("analyse_again", {"changed": 1}), ("delete_selected", {"added": 1})]:
        chosen = {"action": action, "_selected_action": AudioFile.objects.get().pk, "confirmed": 1}
        admin_client.post("/admin/catalog/audiofile/", chosen)
        assert scan_folder(music).counts == counts
    assert (file.exists(), Song.objects.count()) == (True, 1)
