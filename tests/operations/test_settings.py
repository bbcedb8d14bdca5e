import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from benchmarks.servers import free_port
from segue import environment
from segue.operations.cache import SharedCache
from segue.operations.checks import check_deployment, check_settings
from tests.operations.site import ROOT


def test_the_settings_page_lists_every_variable():
    page = (ROOT / "docs/settings.md").read_text()
    source = "".join(path.read_text() for path in ROOT.glob("segue/**/*settings.py"))
    read = set(re.findall(r'\(\s*"(SEGUE_[A-Z_]+|[A-Z_]+_URL)"', source))
    listed = set(re.findall(r"`(SEGUE_\w+|DATABASE_URL|CELERY_\w+)`", page))
    assert read == listed


@pytest.mark.parametrize(
    ("read", "typed", "meant"),
    [
        (environment.flag, " Yes ", True),
        (lambda name: environment.flag(name, True), "", True),
        (lambda name: environment.number(name, 3, 0, 23), "03", 3),
        (environment.texts, "a.example, b.example,", ["a.example", "b.example"]),
    ],
)
def test_values_are_read_as_people_type_them(monkeypatch, read, typed, meant):
    monkeypatch.setenv("SOME_SETTING", typed)
    assert read("SOME_SETTING") == meant


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        (lambda name: environment.number(name, 3, 0, 23), "24"),
        (lambda name: environment.number(name, 3, 0, 23), "3am"),
        (lambda name: environment.number(name, 1.0, 0, 9), "nan"),
        (environment.time_zone, "Paris"),
        (lambda name: environment.database(name, ROOT), "mysql://me:hunter2@127.0.0.1/x"),
        (lambda name: environment.database(name, ROOT), "postgres://me:hunter2/@127.0.0.1/x"),
        (lambda name: environment.storage(name, ROOT), "ftp://me:hunter2@127.0.0.1/x"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_no_password_is_shown(monkeypatch, read, typed):
    monkeypatch.setenv("SOME_SETTING", typed)
    with pytest.raises(ImproperlyConfigured, match=r"^SOME_SETTING ") as error:
        read("SOME_SETTING")
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "value", "code"),
    [
        ("ALLOWED_HOSTS", ["music.example.org:8000"], "segue.E001"),
        ("SEGUE_EMBED_ORIGINS", ["https://shop.example.org/page"], "segue.E002"),
        ("SEGUE_HTTPS", True, "segue.W003"),
        ("SEGUE_MUSIC_FOLDER", "/no/such/folder", "segue.W004"),
        ("STORAGES", {"default": {"BACKEND": "not_installed.Storage"}}, "segue.E005"),
    ],
)
def test_a_mistake_is_a_check_with_a_hint(settings, name, value, code):
    assert check_settings() == []
    setattr(settings, name, value)
    assert [(found.id, bool(found.hint)) for found in check_settings()] == [(code, True)]


@pytest.mark.django_db
def test_a_broker_with_nothing_else_shared_is_reported(settings, tmp_path):
    settings.CELERY_BROKER_URL = f"redis://127.0.0.1:{free_port()}"
    (tmp_path / "file").touch()
    storage = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "file"}}
    settings.STORAGES = settings.STORAGES | {"default": storage}
    hints = " ".join(found.hint for found in check_deployment())
    for words in ("SEGUE_HTTPS=true", "Set SEGUE_STORAGE", "Check SEGUE_STORAGE", "SECRET_KEY"):
        assert words in hints


def test_the_cache_is_shared_through_redis_and_outlives_it(redis):
    one, other = SharedCache(redis.url, {}), SharedCache(redis.url, {})
    one.set("joins", 1)
    assert other.get("joins") == 1
    redis.stop()
    try:
        one.set("joins", 2)
        assert one.get("joins") == 2
    finally:
        redis.start()
    one.set("joins", 3)
    assert (one.get("joins"), other.get("joins")) == (3, 3)
