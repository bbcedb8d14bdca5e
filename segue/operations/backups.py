"""A backup is a SQLite home in a zip file, whichever database and storage it was taken from.

So a later release opens it as it opens any home, by migrating it, before any row is moved.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.db import DatabaseError, connection, transaction

from catalog import search_index
from catalog.models import Revision
from segue.environment import SHARED_SERVICES
from segue.operations.starting import child_environment, home_to_ourselves
from segue.operations.transfer import (
    Report,
    postgresql_to_sqlite,
    sqlite_to_postgresql,
    stored_models,
)
from segue.schema import OWN_APPS, migrate_if_needed
from similarity.models import Method, Placement, Pulse, Run

DATABASE, FILES, KEY = "segue.sqlite3", "files", "secret-key"
IN_AN_EMPTY_HOME = (Method, Placement, Pulse, Revision, Run)
UPLOADS_AT_ONCE = 8


def back_up(path: Path, report: Report) -> None:
    """Write a backup, which appears at `path` only once it is whole."""
    with TemporaryDirectory(dir=path.parent, prefix=".segue-backup-") as folder:
        database, draft = Path(folder, DATABASE), Path(folder, "draft.zip")
        report(0, "Copying the database")
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(database)])
        else:
            _migrate_home(database.parent)
            postgresql_to_sqlite(database, report)
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                report(0, "Compressing")
                archive.write(database, DATABASE)
                if (settings.SEGUE_HOME / KEY).exists():
                    archive.write(settings.SEGUE_HOME / KEY, KEY)
                _add_files(archive, report)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def restore(path: Path, report: Report, *, overwrite: bool = False) -> None:
    """Replace all data with a backup's. It is unpacked and checked before anything changes."""
    home = settings.SEGUE_HOME
    with home_to_ourselves(), TemporaryDirectory(dir=home, prefix="restoring-") as folder:
        if not overwrite and _holds_data():
            raise CommandError("There is data here already. Add --overwrite to replace all of it.")
        unpacked = Path(folder)
        report(0, "Unpacking")
        _unpack(path, unpacked)
        has_key = (unpacked / KEY).exists()
        _migrate_home(unpacked)
        report(0, "Storing files")
        names = _store_files(unpacked / FILES)
        if connection.vendor == "sqlite":
            _replace_sqlite(unpacked / DATABASE)
        else:
            migrate_if_needed()
            with transaction.atomic():
                sqlite_to_postgresql(unpacked / DATABASE, report)
                search_index.discard()
        if has_key:
            (unpacked / KEY).chmod(0o600)
            (unpacked / KEY).replace(home / KEY)
        if overwrite:
            for top in {name.partition("/")[0] for name in names if "/" in name}:
                for name in set(stored_names(f"{top}/")) - names:
                    default_storage.delete(name)


def stored_names(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_names(f"{folder}{name}/")


def _add_files(archive: ZipFile, report: Report) -> None:
    # Listed after the database was copied, since a file is stored before the row that names it.
    names = [name for name in stored_names() if ".segue-backup-" not in name]
    for done, name in enumerate(names):
        report(done / len(names), "Copying files")
        entry = ZipInfo(f"{FILES}/{name}", time.localtime()[:6])  # Most are compressed already.
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as source,
            archive.open(entry, "w", force_zip64=True) as target,
        ):
            shutil.copyfileobj(source, target)


def _holds_data() -> bool:
    telling = [m for m in stored_models() if m is User or m._meta.app_label in OWN_APPS]
    try:
        migrate_if_needed()
    except DatabaseError as error:
        if connection.vendor != "sqlite":
            raise
        raise CommandError(
            f"The database here cannot be read ({error}). Add --overwrite to replace it."
        ) from error
    return any(model._base_manager.exists() for model in telling if model not in IN_AN_EMPTY_HOME)


def _unpack(path: Path, folder: Path) -> None:
    try:
        with ZipFile(path) as archive:
            archive.getinfo(DATABASE)
            wanted = (DATABASE, KEY, FILES)
            archive.extractall(folder, [n for n in archive.namelist() if n.split("/")[0] in wanted])
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            database.execute("SELECT 1 FROM catalog_item LIMIT 1")
    except (BadZipFile, EOFError, KeyError, RuntimeError, sqlite3.Error, zlib.error) as error:
        raise CommandError(f"{path} is not a Segue backup, or it is damaged.") from error


def _migrate_home(home: Path) -> None:
    """In a process of its own, since the set-up that follows migrating knows one database only."""
    apart = dict.fromkeys(SHARED_SERVICES, "") | {"SEGUE_HOME": str(home)}
    command = [sys.executable, "-P", "-m", "segue", "migrate"]
    result = subprocess.run(
        command, env=child_environment() | apart, capture_output=True, text=True
    )
    if result.returncode:
        raise CommandError(result.stderr.strip().removeprefix("segue: "))


def _store_files(folder: Path) -> set[str]:
    def store(name: str) -> None:
        default_storage.delete(name)
        with (folder / name).open("rb") as file:
            default_storage.save(name, File(file))

    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    with ThreadPoolExecutor(UPLOADS_AT_ONCE) as pool:
        list(pool.map(store, names))
    return names


def _replace_sqlite(source: Path) -> None:
    connection.close()
    target = Path(connection.settings_dict["NAME"])
    draft = shutil.move(source, f"{target}.restored")
    with Path(draft).open("rb") as file:
        os.fsync(file.fileno())
    for leftover in ("-wal", "-shm"):
        Path(f"{target}{leftover}").unlink(missing_ok=True)
    Path(draft).replace(target)
