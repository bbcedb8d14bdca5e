"""Misconfiguration, as system checks. `serve` runs them, and `check --deploy` adds those that
try the database, the broker and the storage.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from celery import current_app
from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning, register
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage, storages
from django.db import DatabaseError, connection

from segue import environment

ORIGIN = re.compile(r"https?://[^/\s;,'@?#]+")
HOST = re.compile(r"[\w.*-]+|\[[\da-f:.]+\]", re.IGNORECASE)


@register()
def check_settings(**_options: Any) -> list[CheckMessage]:
    return [*_addresses(), *_places()]


@register(deploy=True)
def check_deployment(**_options: Any) -> list[CheckMessage]:
    return [*_exposure(), *_sharing(), *unreachable_services()]


def unreachable_services() -> Iterator[CheckMessage]:
    """Warnings only, since Segue carries on when a service comes back."""
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        yield Warning(
            f"The database does not answer: {error}", "Check DATABASE_URL.", id="segue.W008"
        )
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception as error:
        hint = "Check CELERY_BROKER_URL. No background work is done without it."
        yield Warning(f"The broker does not answer: {error}", hint, id="segue.W009")
    try:
        default_storage.delete(default_storage.save("write-test", ContentFile(b"")))
    except Exception as error:
        yield Warning(f"Cannot write to storage: {error}", "Check SEGUE_STORAGE.", id="segue.W010")


def _addresses() -> Iterator[CheckMessage]:
    for host in settings.ALLOWED_HOSTS:
        if not HOST.fullmatch(host):
            hint = "Give names alone, such as music.example.org, with no scheme, port or path."
            yield Error(f"“{host}” in SEGUE_HOSTS is not a host name.", hint, id="segue.E001")
    for origin in settings.SEGUE_EMBED_ORIGINS:
        if origin != "*" and not ORIGIN.fullmatch(origin):
            hint = "Write it as https://shop.example.org, with no path or final slash."
            message = f"“{origin}” in SEGUE_EMBED_ORIGINS is not an origin."
            yield Error(message, hint, id="segue.E002")
    if settings.SEGUE_HTTPS and not settings.SEGUE_PROXIES:
        yield Warning(
            "SEGUE_HTTPS is on and SEGUE_PROXIES is 0, so all visitors will share one rate limit.",
            "Set SEGUE_PROXIES to the number of proxies in front of Segue: 1 for nginx alone.",
            id="segue.W003",
        )


def _places() -> Iterator[CheckMessage]:
    if settings.SEGUE_MUSIC_FOLDER and not Path(settings.SEGUE_MUSIC_FOLDER).is_dir():
        yield Warning(
            f"SEGUE_MUSIC_FOLDER is {settings.SEGUE_MUSIC_FOLDER}, which is not a folder.",
            "Mount it, or correct the path. A scan started from the admin needs it.",
            id="segue.W004",
        )
    try:
        storages["default"]
    except Exception as error:
        hint = "For S3, install Segue with its s3 extra: pip install '.[s3]'."
        yield Error(f"SEGUE_STORAGE cannot be used: {error}", hint, id="segue.E005")


def _exposure() -> Iterator[CheckMessage]:
    if not settings.SEGUE_HTTPS:
        hint = "Put Segue behind a proxy that speaks HTTPS, and set SEGUE_HTTPS=true."
        yield Warning("Passwords and sessions travel unencrypted.", hint, id="segue.W006")
    if not environment.text("SEGUE_HOSTS"):
        hint = "Set SEGUE_HOSTS to the site's names, such as music.example.org."
        yield Warning("The site answers only as localhost.", hint, id="segue.W007")


def _sharing() -> Iterator[CheckMessage]:
    """A broker is there for other machines, which cannot see into this one's home."""
    if settings.CELERY_BROKER_URL == settings.HOME_BROKER:
        return
    kept_at_home = {
        "segue.W011": ("The database", "DATABASE_URL", "a PostgreSQL database"),
        "segue.W012": ("The storage", "SEGUE_STORAGE", "a shared folder or an S3 bucket"),
        "segue.W013": ("The secret key", "SEGUE_SECRET_KEY", "one long random text"),
    }
    for code, (what, variable, value) in kept_at_home.items():
        if not environment.text(variable):
            message = f"{what} is in SEGUE_HOME, where other machines cannot reach it."
            yield Warning(message, f"Set {variable} to {value} on every machine.", id=code)
