import pytest
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from catalog import jobs
from catalog.importing import limits
from catalog.models.imports import Upload
from tests.catalog.importing.catalogue import INPUTS, albums

ADD = "/admin/catalog/upload/add/"


def send(client, text, **fields):
    return client.post(ADD, {"tables": SimpleUploadedFile("a.csv", text.encode())} | fields)


def test_an_editor_uploads_and_watches_the_report_arrive(page, admin_client):
    cookie = {"name": "sessionid", "value": admin_client.cookies["sessionid"].value}
    page.context.add_cookies([cookie | {"domain": "localhost", "path": "/"}])
    page.goto(ADD)
    page.get_by_label("Files").set_input_files(
        [INPUTS / "editor-sheet.csv", INPUTS / "three-listeners.csv"]
    )
    page.get_by_label("Rating scale").fill("0-5")
    page.get_by_role("button", name="Import").click()
    page.get_by_text("as soon as a worker is free").wait_for()
    assert albums() == []
    jobs.perform(Upload.objects.get())
    page.get_by_role("row", name="Ratings 9 0 0").wait_for()
    assert len(albums()) == 3
    assert default_storage.listdir("uploads")[1] == []
    page.get_by_role("link", name="with these options").click()
    assert page.get_by_label("Rating scale").input_value() == "0-5"


def test_bad_rows_are_listed_as_text_and_the_file_is_deleted(admin_client):
    report = send(admin_client, "album,year\nA,<b>\nB,=SUM()\nC,1999").url
    jobs.perform(Upload.objects.get())
    html = admin_client.get(report).text
    assert "2 rows are bad, so nothing was changed." in html
    assert "“&lt;b&gt;”" in html
    assert "a.csv,3,year,'=SUM()," in admin_client.get(f"{report}?bad-rows").text
    assert (albums(), default_storage.listdir("uploads")[1]) == ([], [])


def test_a_bad_option_is_refused_on_the_form(admin_client):
    assert "LOW-HIGH" in send(admin_client, "album\nA", scale="stars").text
    assert not Upload.objects.exists()


def test_an_upload_past_the_limit_is_refused(admin_client, monkeypatch):
    monkeypatch.setattr(limits, "MOST_UPLOADED", 1000)
    assert send(admin_client, "album\n" + "A\n" * 1000).status_code == 413
    assert not Upload.objects.exists()


@pytest.mark.parametrize("superuser", [True, False])
def test_an_upload_needs_the_permission_and_the_token(db, superuser):
    client = Client(enforce_csrf_checks=superuser)
    client.force_login(User.objects.create_user("ana", is_staff=True, is_superuser=superuser))
    assert send(client, "album\nA").status_code == 403
