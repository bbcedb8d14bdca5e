"""Imports that come through the admin, and are done by a worker."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import InterfaceError, OperationalError

from catalog import jobs
from catalog.importing.options import Options
from catalog.importing.report import BadRowsError, Report
from catalog.models.imports import Upload
from catalog.models.jobs import ClaimLostError, JobError

FOLDER = "uploads"


def submit(files: Iterable[UploadedFile], options: Options, user: Any) -> Upload:
    # A worker that was killed on every attempt never got to delete its files.
    for failed in Upload.objects.filter(state=Upload.State.FAILED, has_files=True):
        _discard(failed)
    stored = [(file.name, default_storage.save(f"{FOLDER}/{uuid4()}", file)) for file in files]
    upload = Upload.objects.create(files=stored, options=asdict(options), user=user)
    jobs.send(upload)
    return upload


def perform(upload: Upload) -> None:
    """Import the files and then delete them, since they may hold fields that we never store."""
    try:
        upload.update_claimed(outcome=_imported(upload).as_dict())
        upload.finish()
    except (ClaimLostError, InterfaceError, OperationalError):
        raise  # Another attempt needs the files.
    except Exception as error:
        _discard(upload)
        if isinstance(error, BadRowsError):
            upload.update_claimed(outcome=error.report.as_dict())
            raise JobError(error.summary) from None
        raise
    _discard(upload)


def _imported(upload: Upload) -> Report:
    from catalog.importing.pipeline import import_files  # The admin must not load Polars.
    from catalog.importing.reading.files import Source

    with tempfile.TemporaryDirectory() as folder:
        sources = []
        for number, (name, stored) in enumerate(upload.files):
            sources.append(Source(name, path := Path(folder) / str(number)))
            with default_storage.open(stored) as file, path.open("wb") as copy:
                shutil.copyfileobj(file, copy)
        return import_files(sources, Options(**upload.options), upload.report, upload.owned)


def _discard(upload: Upload) -> None:
    for _, stored in upload.files:
        default_storage.delete(stored)
    upload.row().update(has_files=False)
