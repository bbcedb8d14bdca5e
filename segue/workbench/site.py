"""The admin site. It is made while apps load, so its views are imported later."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.urls import path

FIRST = ["catalog", "similarity", "listening", "segue"]
FIRST += ["album", "song", "artist", "tag", "method", "placement", "override", "run"]
LAST = ["outsideid", "tagweight", "tagvote", "revision", "unlisted", "shard", "pulse"]
"""The apps and models that begin and end the menu. The rest stand between them, by name."""


class WorkbenchSite(admin.AdminSite):
    site_title = site_header = f"{settings.SEGUE_SITE_NAME} workbench"
    index_title = "Today"
    index_template = "admin/workbench/front_page.html"
    empty_value_display = "–"

    def get_urls(self) -> list[Any]:
        from segue.workbench import front_page

        return [
            path("status/", self.admin_view(front_page.status), name="status"),
            path("worklists/", self.admin_view(front_page.worklists), name="worklists"),
            *super().get_urls(),
        ]

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        from segue.workbench import front_page

        return super().index(request, front_page.context(request))

    def autocomplete_view(self, request: HttpRequest) -> Any:
        from segue.workbench.suggesting import TellingAutocompleteView

        return TellingAutocompleteView.as_view(admin_site=self)(request)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        def place(name: str) -> int:
            order = [*FIRST, "", *LAST]
            return order.index(name if name in order else "")

        apps = super().get_app_list(request, app_label)
        for app in apps:
            app["models"].sort(key=lambda model: place(model["object_name"].lower()))
        return sorted(apps, key=lambda app: place(app["app_label"]))
