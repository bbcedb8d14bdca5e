"""Celery's messages as files in the home, for when there is no broker.

Kombu's own filesystem transport writes a message in place. A worker that reads it half-written,
through a race or a full disk, stops with an error. Here a message appears whole or not at all.
"""

import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from django.conf import settings
from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        draft = _folder() / f"{time.time_ns()}-{uuid4().hex}"
        try:
            draft.write_text(dumps(message))
            draft.rename(f"{draft}.{queue}")
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in _messages(queue):
            # Another worker may take it first, and a power cut may have left it empty.
            with suppress(FileNotFoundError, ValueError):
                content = path.read_bytes()
                path.unlink()
                return loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(_messages(queue))

    def _purge(self, queue: str) -> int:
        messages = _messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1


def _folder() -> Path:
    folder: Path = settings.SEGUE_HOME / "queue"
    folder.mkdir(exist_ok=True)
    return folder


def _messages(queue: str) -> list[Path]:
    return sorted(_folder().glob(f"*.{queue}"))
