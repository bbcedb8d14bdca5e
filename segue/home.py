"""The folder that holds all state."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def make_home(path: str) -> Path:
    """Only its owner may enter a new home: it holds listeners' ratings and the secret key."""
    home = Path(path).expanduser().resolve()
    for folder in (*reversed(home.parents), home):
        if not folder.is_dir():
            folder.mkdir(mode=0o700, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # Linking a finished file means that processes which start together agree on one key.
        with NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
