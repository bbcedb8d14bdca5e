"""The folder that holds all state."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.exceptions import ImproperlyConfigured


def make_home(path: str) -> Path:
    """Only its owner may enter a new home: it holds listeners' ratings and the secret key."""
    home = Path(path).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        reason = "It is not a folder" if home.exists() else error.strerror
        raise ImproperlyConfigured(f"Cannot use {home} as SEGUE_HOME. {reason}.") from error
    if not os.access(home, os.W_OK):
        raise ImproperlyConfigured(f"Cannot use {home} as SEGUE_HOME. You may not write to it.")
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # Linking a finished file means that processes which start together agree on one key.
        with NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
