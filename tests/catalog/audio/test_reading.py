import multiprocessing

from catalog.audio import reading
from tests.music import write_music


def test_a_process_that_dies_costs_no_file_its_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "FILES_PER_PROCESS", 1)
    monkeypatch.setattr(reading, "AHEAD", 1)
    monkeypatch.setattr(reading.os, "sched_getaffinity", lambda pid: {0, 1}, raising=False)
    paths = [str(write_music(tmp_path / f"{number}.wav", number)) for number in range(4)]
    others, readings = set(multiprocessing.active_children()), reading.read_files(paths)
    first = next(readings)
    for child in set(multiprocessing.active_children()) - others:
        child.kill()
        child.join()
    assert [first, *readings] == [next(reading.read_files([path])) for path in paths]
