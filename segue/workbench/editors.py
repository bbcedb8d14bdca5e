"""The ready-made Editors group."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

EDITORS = "Editors"
APPS = ["catalog", "similarity", "listening", "segue"]
"""Editors may do all that these apps' admins offer. Accounts and tokens belong to others."""


def add_editors_group(**_signal: Any) -> None:
    """Grant each permission once, when it is made, so that one taken away stays away."""
    ours = Permission.objects.filter(content_type__app_label__in=APPS)
    group, created = Group.objects.get_or_create(name=EDITORS)
    granted_before = [] if created else list(ours.values_list("pk", flat=True))
    for label in APPS:
        create_permissions(apps.get_app_config(label), verbosity=0)
    group.permissions.add(*ours.exclude(pk__in=granted_before))
