import pytest

from catalog.importing.options import Options
from catalog.importing.pipeline import import_files
from catalog.importing.reading.files import Source


@pytest.fixture
def load(db, tmp_path):
    """Import files, each given as a path, or as the text or bytes of one called `name`."""

    def run(*files, name="table.csv", **options):
        sources = []
        for number, file in enumerate(files):
            if isinstance(file, str | bytes):
                path = tmp_path / f"{number}-{name}"
                path.write_bytes(file.encode() if isinstance(file, str) else file)
                sources.append(Source(name, path))
            else:
                sources.append(Source(file.name, file))
        return import_files(sources, Options(**options))

    return run
