"""Looking up completion codes, and withdrawing someone who asks by other means."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from catalog.admin.base import QuickAdmin, ReadOnlyAdmin
from listening.models import Participant


@admin.register(Participant)
class ParticipantAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "study", "completion_code", "liking", "joined_at", "finished_at"]
    fields = ["study", "completion_code", "liking", "joined_at", "finished_at"]
    list_filter = ["study"]
    list_select_related = ["study"]
    search_fields = ["completion_code"]
    search_help_text = "Search by completion code."
    ordering = ["-pk"]
    delete_advice = "This deletes their ballots. Do it only for someone who asks to withdraw."
    has_delete_permission = QuickAdmin.has_delete_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(rehearsal=False)
