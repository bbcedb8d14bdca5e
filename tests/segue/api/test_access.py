import subprocess
import sys
import time

import pytest
from django.contrib.auth.models import User

from catalog.models import Item
from segue.api import throttling
from segue.api.urls import urlpatterns
from tests.conftest import ROOT
from tests.factories import make_album

CALLS = [str(url.pattern).replace("<int:id>", "1") for url in urlpatterns[:-1]]


@pytest.fixture
def three_a_minute(settings):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"ANONYMOUS_CALLS_A_MINUTE": 3}


def statuses(caller, count, **request):
    return [caller.get("", **request).status_code for _ in range(count)]


def test_writing_needs_a_token_and_a_login_is_not_one(api):
    album = make_album("Old")
    assert api.post("albums/", {"album": "A"}).status_code == 401
    assert api.patch(f"albums/{album.pk}/", {"album": "A"}).status_code == 401
    api.force_login(User.objects.create_superuser("root"))
    assert api.post("albums/", {"album": "A"}).status_code == 403
    assert Item.objects.get().title == "Old"


def test_a_wrong_token_or_one_of_a_closed_account_is_refused(api, owner):
    User.objects.update(is_active=False)
    api.credentials(HTTP_AUTHORIZATION="Token wrong")
    assert api.get("albums/").status_code == owner.get("albums/").status_code == 401


def test_a_private_site_closes_every_call(api, settings):
    settings.SEGUE_PRIVATE = True
    answers = {call: api.get(call).status_code for call in CALLS}
    assert answers == dict.fromkeys(CALLS, 401) | {"docs/": 302}


def test_tokens_and_logins_still_read_a_private_site(api, owner, with_token, settings):
    settings.SEGUE_PRIVATE = True
    owner.write("albums/", {"album": "Ours"})
    api.force_login(User.objects.create_user("member"))
    assert with_token().titles("albums/") == api.titles("albums/") == ["Ours"]


def test_only_listed_origins_may_call_from_a_browser(api, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://shop.example"]
    ours, theirs = (api.get("albums/", HTTP_ORIGIN=f"https://{x}.example") for x in ("shop", "x"))
    assert ours["Access-Control-Allow-Origin"] == "https://shop.example"
    assert "Access-Control-Allow-Origin" not in theirs


def test_calls_without_a_token_are_limited_by_address(api, with_token, three_a_minute):
    assert statuses(api, 4) == [200, 200, 200, 429]
    assert 0 < int(api.get("")["Retry-After"]) <= 20
    assert statuses(api, 1, REMOTE_ADDR="192.0.2.7") == [200]
    assert statuses(with_token(), 4) == [200] * 4
    api.force_login(User.objects.create_user("member"))
    assert statuses(api, 1) == [429]


def test_a_forwarded_address_counts_only_behind_a_proxy(api, settings, three_a_minute):
    statuses(api, 3)
    assert statuses(api, 1, HTTP_X_FORWARDED_FOR="192.0.2.7") == [429]
    settings.SEGUE_PROXIES = 1
    assert statuses(api, 1, HTTP_X_FORWARDED_FOR="192.0.2.7") == [200]


def test_an_ipv6_network_is_one_caller_and_mapped_ipv4_addresses_are_not():
    assert throttling.spend_call("2001:db8::1", 1) == 0 < throttling.spend_call("2001:db8::2", 1)
    assert [throttling.spend_call(f"::ffff:192.0.2.{n}", 1) for n in (1, 2)] == [0, 0]


def test_calls_are_earned_back_at_an_even_pace(api, three_a_minute, monkeypatch):
    statuses(api, 10)
    later = time.time() + 21
    monkeypatch.setattr(time, "time", lambda: later)
    assert statuses(api, 2) == [200, 429]


def test_processes_share_one_allowance(tmp_path):
    script = (
        "import time, django; django.setup(); from segue.api.throttling import spend_call;"
        "time.time = lambda: 1e9; print(flush=True); input();"
        "print(sum(not spend_call('192.0.2.1', 3000) for _ in range(3000)))"
    )
    environment = {"SEGUE_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "segue.settings"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", script]
    racers = [subprocess.Popen(command, env=environment, cwd=ROOT, **pipes) for _ in range(2)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        print(file=racer.stdin, flush=True)
    assert sum(int(racer.communicate()[0]) for racer in racers) == 3000


def test_reading_goes_on_when_calls_cannot_be_counted(api, settings, tmp_path):
    settings.SEGUE_HOME = tmp_path / "unwritable"
    assert statuses(api, 1) == [200]
