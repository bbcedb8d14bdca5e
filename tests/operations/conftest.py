import os
from contextlib import contextmanager
from uuid import uuid4

import pytest

from benchmarks.servers import NotInstalledError, PostgreSQL, Redis


@contextmanager
def running(server):
    """A test that needs a missing program is skipped, except in CI."""
    try:
        with server:
            yield server
    except NotInstalledError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def postgresql():
    with running(PostgreSQL()) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with running(Redis()) as server:
        yield server


@pytest.fixture
def database_url(postgresql):
    return postgresql.new_database(uuid4().hex)
