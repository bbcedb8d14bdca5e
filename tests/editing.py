"""Driving the admin as an editor's browser does."""

import json
from html.parser import HTMLParser

import polars as pl
from django.contrib.auth.models import Group, Permission, User
from django.test import Client

from catalog import models
from catalog.admin.links import admin_url, list_url
from catalog.importing.writing import write_table
from segue.models import Edit
from similarity.models import Method, Override, Placement

PASSWORD = "a long password"


def staff(name, *permissions):
    """A signed-in client: one of the Editors, unless permissions are named."""
    user = User.objects.create_user(name, password=PASSWORD, is_staff=True)
    if permissions:
        user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    else:
        user.groups.add(Group.objects.get(name="Editors"))
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


class Form(HTMLParser):
    """The values that a page's form would post, as they were when it was loaded."""

    def __init__(self, client, url, response=None):
        super().__init__()
        self.client, self.url, self.values, self.select = client, url, {}, None
        self.response = response or client.get(url)
        self.feed(self.response.text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, kind = attributes.get("name"), attributes.get("type")
        if tag == "select":
            self.select = name
        elif tag == "option" and "selected" in attributes:
            self.values[self.select] = attributes["value"] or ""
        elif tag == "input" and name and kind != "submit":
            posted = kind not in ("checkbox", "radio") or "checked" in attributes
            if posted:
                self.values[name] = (
                    attributes.get("value", "on" if kind == "checkbox" else "") or ""
                )

    def post(self, tags=None, **changes):
        """`tags` are `(weight, was)` by name. Returns the form again if it has errors."""
        values = self.values | changes | ({"tag_changes": tag_changes(tags)} if tags else {})
        response = self.client.post(self.url, {k: v for k, v in values.items() if v is not False})
        return None if response.status_code == 302 else Form(self.client, self.url, response)


def tag_changes(tags):
    return json.dumps([{"name": n, "weight": w, "was": was} for n, (w, was) in tags.items()])


def open_form(client, row):
    return Form(client, admin_url(row))


def save(client, row, tags=None, **changes):
    again = open_form(client, row).post(tags, **changes)
    assert again is None, again.response.context["errors"]


def act(client, model, action, rows, query="", **fields):
    """Run a list page's action, and confirm it."""
    data = {"action": action, "_selected_action": [row.pk for row in rows], "confirmed": "yes"}
    return client.post(list_url(model) + query, data | fields, follow=True)


def undo(client, edit=None):
    """Undo an edit, by default the last that stands, and return what the admin says."""
    edit = edit or Edit.objects.filter(undone_at=None).latest("pk")
    response = client.post(f"/admin/segue/edit/{edit.pk}/undo/", follow=True)
    return str(list(response.context["messages"])[-1])


def tags_of(item):
    return dict(item.tag_weights.counted().values_list("tag__name", "weight"))


def import_rows(*rows):
    write_table(pl.DataFrame(list(rows)))


def everything():
    """All that an edit can change, for comparing before and after."""
    tables = [models.Artist, models.Item, models.Tag, models.TagWeight, models.TagVote]
    tables += [models.Rating, models.Play, models.OutsideId, models.AudioFile]
    state = {}
    for model in [*tables, Method, Placement, Override]:
        skipped = {"tags_revision", "id" if model is models.TagWeight else ""}
        columns = [f.attname for f in model._meta.concrete_fields if f.attname not in skipped]
        state[model.__name__] = list(model.objects.order_by(*columns[:2]).values_list(*columns))
    return state
