import pytest
from django.test import Client

from catalog.models import Rating
from segue.pages import accounts
from tests.factories import make_album

pytestmark = pytest.mark.django_db


def sign_up(client, name):
    fields = {"username": name, "password1": "a long tune", "password2": "a long tune"}
    return client.post("/accounts/signup/", fields)


def sign_in(client, password, name="mira", **extra):
    return client.post("/accounts/login/", {"username": name, "password": password}, **extra)


def test_sign_up_is_closed_until_it_is_opened(client, settings):
    assert sign_up(client, "noor").status_code == 404
    settings.SEGUE_OPEN_SIGNUP = True
    assert sign_up(client, "noor").status_code == 302
    user = client.get("/ratings/").context["user"]
    assert (user.username, user.is_staff) == ("noor", False)


def test_one_address_cannot_make_accounts_without_end(client, settings, monkeypatch):
    settings.SEGUE_OPEN_SIGNUP = True
    monkeypatch.setattr(accounts, "SIGNUPS_PER_HOUR", 2)
    assert [sign_up(client, name).status_code for name in "abc"] == [302, 302, 429]


def test_wrong_passwords_pause_signing_in_from_that_address_only(client, visitor):
    for n in range(5):
        sign_in(client, "wrong", headers={"X-Forwarded-For": f"192.0.2.{n}"})
    refused = sign_in(client, "a long tune")
    assert (refused.status_code, "Too many attempts" in refused.text) == (429, True)
    assert sign_in(client, "a long tune", REMOTE_ADDR="192.0.2.200").status_code == 302


@pytest.mark.parametrize("name", ["mi\0ra", "m" * 5000, ""])
def test_an_impossible_name_gets_the_form_again(client, name):
    assert "errorlist" in sign_in(client, "wrong", name).text


def test_the_sign_in_page_has_the_sites_own_name(client, settings):
    settings.SEGUE_SITE_NAME = "Owl Records"
    assert "<title>Sign in · Owl Records</title>" in client.get("/accounts/login/").text


def test_a_password_can_be_changed(client, visitor):
    client.force_login(visitor)
    new = dict.fromkeys(["new_password1", "new_password2"], "another long tune")
    done = client.post("/accounts/password/", {"old_password": "a long tune", **new}, follow=True)
    assert "Your password is changed" in done.text
    assert sign_in(Client(), "another long tune").status_code == 302


@pytest.mark.parametrize(("stars", "value"), [(1, 0), (3, 50), (4, 75), (5, 100), ("remove", None)])
def test_stars_run_over_the_whole_scale(client, visitor, stars, value):
    album = make_album("A")
    client.force_login(visitor)
    page = client.post(f"/ratings/{album.pk}/", {"stars": stars}, follow=True)
    assert Rating.objects.get(listener__user=visitor).value == value
    assert page.text.count('class="lit"') == (0 if value is None else stars)


@pytest.mark.parametrize("stars", ["0", "6", "4.5", "nan", ""])
def test_other_numbers_of_stars_are_refused(client, visitor, stars):
    client.force_login(visitor)
    response = client.post(f"/ratings/{make_album('A').pk}/", {"stars": stars})
    assert (response.status_code, Rating.objects.count()) == (400, 0)


def test_rating_needs_an_account(client):
    album = make_album("A")
    login = f"/accounts/login/?next=/albums/{album.pk}/"
    assert client.post(f"/ratings/{album.pk}/", {"stars": 5}).url == login
    by_htmx = client.post(f"/ratings/{album.pk}/", {"stars": 5}, headers={"HX-Request": "true"})
    assert (by_htmx["HX-Redirect"], Rating.objects.count()) == (login, 0)


def test_listeners_see_only_their_own_ratings(client, visitor, django_user_model):
    album = make_album("Guilty Pleasure")
    client.force_login(visitor)
    client.post(f"/ratings/{album.pk}/", {"stars": 5})
    assert "Guilty Pleasure" in client.get("/ratings/").text
    client.force_login(django_user_model.objects.create_user("noor"))
    assert "Guilty Pleasure" not in client.get("/ratings/").text
    assert 'class="lit"' not in client.get(album.get_absolute_url()).text
