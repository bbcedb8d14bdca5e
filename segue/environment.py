"""Reading environment variables. An empty one is unset, and a bad one is named in the error."""

import os
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import environ
from django.core.exceptions import ImproperlyConfigured

Number = TypeVar("Number", int, float)
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
SQLITE = "django.db.backends.sqlite3"
SHARED_SERVICES = ("DATABASE_URL", "CELERY_BROKER_URL", "SEGUE_STORAGE")
"""With none of these set, all state is in the home."""


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def texts(name: str, *default: str) -> list[str]:
    return text(name).replace(",", " ").split() or list(default)


def choice(name: str, default: str, choices: tuple[str, ...]) -> str:
    if (value := text(name, default).lower()) not in choices:
        raise _refusal(name, f"one of {', '.join(choices)}")
    return value


def flag(name: str, default: bool = False) -> bool:
    """A misspelt value is refused, since reading it as false could open a private site."""
    if (value := text(name, str(default)).lower()) not in YES + NO:
        raise _refusal(name, "true or false")
    return value in YES


def number(name: str, default: Number, low: Number, high: Number) -> Number:
    kind = "a whole number" if isinstance(default, int) else "a number"
    try:
        if low <= (value := type(default)(text(name) or default)) <= high:
            return value
    except ValueError:
        pass
    raise _refusal(name, f"{kind} from {low:g} to {high:g}")


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(text(name)).key if text(name) else "UTC"
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise _refusal(name, "a time zone such as Europe/Paris") from None


def url(name: str, *schemes: str) -> str:
    """The value is not quoted in the error, since it may hold a password."""
    if text(name) and text(name).partition("://")[0] not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://.")
    return text(name)


def database(name: str, sqlite_file: Path) -> dict[str, Any]:
    kept_open = {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
    address = url(name, "postgres", "postgresql", "sqlite")
    try:
        config: dict[str, Any] = environ.Env.db_url_config(address) if address else {}
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} is not a valid address. Percent-encode any / # ? or @ in its password."
        ) from None
    if address.startswith("postgres"):
        options = {"connect_timeout": 5} | config.get("OPTIONS", {})
        return kept_open | config | {"OPTIONS": options}
    return kept_open | {
        "ENGINE": SQLITE,
        "NAME": config.get("NAME", sqlite_file),
        "OPTIONS": {
            # A transaction that starts by reading cannot wait for the write lock; it fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-65536;"
                "PRAGMA journal_size_limit=33554432"
            ),
        },
    }


def storage(name: str, folder: Path) -> dict[str, Any]:
    """A folder, or s3://BUCKET/PREFIX. The AWS_… variables say how to reach a bucket."""
    if "://" in text(name):
        address = urlsplit(url(name, "s3"))
        return {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {
                "bucket_name": address.netloc,
                "location": address.path.strip("/"),
                "max_memory_size": 2**25,
            },
        }
    return {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": Path(text(name) or folder).expanduser().resolve()},
    }


def _refusal(name: str, wanted: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{name} must be {wanted}, not “{text(name)}”.")
