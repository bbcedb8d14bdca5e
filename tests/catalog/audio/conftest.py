import pytest


@pytest.fixture
def music(db, tmp_path, settings):
    """An empty music folder, which is the configured one."""
    folder = tmp_path / "library"
    folder.mkdir()
    settings.SEGUE_MUSIC_FOLDER = str(folder)
    return folder
