"""The admin's front page: how the lists are doing, and what needs an editor."""

from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from segue.workbench.history import recent_edits
from segue.workbench.worklists import FEW_TAGS, UNLISTED, USED_ONCE
from similarity import schedule
from similarity.admin.status import statuses
from similarity.models import Method


def context(request: HttpRequest) -> dict[str, Any]:
    return _status(request) | _worklists(request) | {"edits": recent_edits(request)}


def status(request: HttpRequest) -> HttpResponse:
    """The part of the page that keeps itself up to date."""
    return render(request, "admin/workbench/status.html", _status(request))


def worklists(request: HttpRequest) -> HttpResponse:
    """The worklists with their sizes, which the page does not wait for."""
    return render(request, "admin/workbench/worklists.html", _worklists(request) | {"sized": True})


def _status(request: HttpRequest) -> dict[str, Any]:
    if not _may_view(request, Method):
        return {}
    found = statuses(Method.objects.all())
    return {"statuses": found, "no_worker": not schedule.worker_is_alive()}


def _worklists(request: HttpRequest) -> dict[str, Any]:
    chief = (FEW_TAGS, UNLISTED, USED_ONCE)
    return {"worklists": [each for each in chief if _may_view(request, each.model)]}


def _may_view(request: HttpRequest, model: type[Model]) -> bool:
    return admin.site.get_model_admin(model).has_view_permission(request)
