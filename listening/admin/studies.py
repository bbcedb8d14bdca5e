"""The forms of playlist tests and surveys, and the paper's preset."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from catalog.models.jobs import JobError
from listening.admin.forms import PlaylistTestForm
from listening.admin.lifecycle import StudyAdmin
from listening.models import PlaylistTest, Survey
from listening.preparing.states import request_preparation
from listening.presets import PAPER_SURVEY, draft_paper_test

POOL: Any = ("Pool", {"fields": ["pool_tag", "pool_size"]})
TAKING_PART: Any = (
    "Taking part",
    {"fields": ["titles_shown", "seconds_to_hear", "consent", "liking_question", "listed"]},
)


@admin.register(PlaylistTest)
class PlaylistTestAdmin(StudyAdmin):
    form = PlaylistTestForm
    change_list_template = "listening/admin/change_list.html"
    autocomplete_fields = ["pool_tag", "chosen_queries"]
    fieldsets = [
        (None, {"fields": ["title", "level", "methods", "with_random"]}),
        ("Size", {"fields": ["participants_wanted", "trial_count", "attention_trials"]}),
        ("Lists", {"fields": ["list_length", "same_artist", "varied", "curated"]}),
        POOL,
        ("Queries", {"fields": ["chosen_queries", "query_count"]}),
        TAKING_PART,
    ]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "methods":
            options["widget"] = forms.CheckboxSelectMultiple
        return super().formfield_for_manytomany(db_field, request, **options)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.add_paper_test))
        return [path("paper/", view, name="listening_playlisttest_paper"), *super().get_urls()]

    def add_paper_test(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        try:
            study = draft_paper_test()
        except JobError as error:
            self.message_user(request, str(error), messages.ERROR)
            return redirect("admin:listening_playlisttest_changelist")
        self.log_addition(request, study, "Added the paper's test.")
        request_preparation(study, opens=False)
        return redirect(study.get_admin_url())


@admin.register(Survey)
class SurveyAdmin(StudyAdmin):
    autocomplete_fields = ["pool_tag"]
    fieldsets = [
        (None, {"fields": ["title", "participants_wanted", "trial_count"]}),
        POOL,
        TAKING_PART,
    ]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return PAPER_SURVEY | super().get_changeform_initial_data(request)
