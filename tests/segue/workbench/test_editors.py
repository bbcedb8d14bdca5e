import pytest
from django.contrib import admin
from django.contrib.auth.models import Group
from django.core.management.sql import emit_post_migrate_signal

from catalog.admin.links import admin_url, list_url
from catalog.models import Album
from segue.models import Edit
from similarity.models import Method
from tests.editing import act, everything, save, staff


def test_editors_reach_all_of_segue_but_no_accounts_or_tokens(editor):
    for model in admin.site._registry:
        theirs = model._meta.app_label in ("catalog", "similarity", "listening", "segue")
        assert editor.get(list_url(model)).status_code == (200 if theirs else 403), model


def test_a_permission_taken_from_the_group_stays_away_after_an_upgrade(db):
    granted = Group.objects.get(name="Editors").permissions
    granted.remove(granted.get(codename="delete_album"))
    granted.get(codename="change_song").delete()  # As if the upgrade brought it.
    emit_post_migrate_signal(0, False, "default")
    assert [
        each.codename for each in granted.filter(codename__in=["delete_album", "change_song"])
    ] == ["change_song"]


@pytest.fixture
def writes(editor, album):
    save(editor, album, year=2001)
    method = admin_url(Method.objects.get(slug="album-tags"))
    return [
        admin_url(album).replace("change", "pin"),
        admin_url(Edit.objects.get()).replace("change", "undo"),
        method.replace("change", "recompute"),
        method.replace("change", "roll-back"),
    ]


def test_those_who_may_only_look_can_change_nothing(writes, album):
    viewer, before = staff("bob", "view_album", "view_method", "view_edit"), everything()
    data = {"place": "similar-albums", "target": album.pk - 1, "action": "pin"}
    assert [viewer.post(url, data).status_code for url in writes] == [403] * 4
    for action in ("add_tag", "hide", "merge", "delete_selected"):
        act(viewer, Album, action, Album.objects.all(), tag="x", weight=1, winner=album.pk)
    assert everything() == before
    for url in ("/admin/", admin_url(album), admin_url(Method.objects.get(slug="album-tags"))):
        page = viewer.get(url).text
        assert "Undo<" not in page
        assert "Recompute now" not in page


def test_a_link_cannot_write(editor, writes):
    assert [editor.get(url).status_code for url in writes] == [405] * 4


def test_the_workbenchs_own_views_show_nothing_without_permission(client, album):
    stranger, preview = staff("bob", "view_group"), admin_url(album).replace("change", "preview")
    for url in (preview, list_url(Album) + "suggest/?q=s", list_url(Method) + "plot/"):
        assert (stranger.post(url).status_code, client.post(url).status_code) == (403, 302)
    for url in ("/admin/status/", "/admin/worklists/"):
        assert (stranger.get(url).text.strip(), client.get(url).status_code) == ("", 302)
