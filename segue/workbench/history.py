"""The history of edits in the admin, and the base of the admins that add to it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from catalog.admin.base import QuickAdmin, ReadOnlyAdmin
from catalog.admin.deleting import counted
from catalog.admin.links import back, list_url
from segue.models import Edit, Subject
from segue.workbench import undoing
from segue.workbench.journal import Recording, recording

RECENT = 6
MOST_DETAILS = 20


def recent_edits(request: HttpRequest, subject: str | None = None) -> QuerySet[Edit]:
    edits = Edit.objects.defer("changes").order_by("-pk")
    if not request.user.has_perm("segue.view_edit"):
        return edits.none()
    return (edits.filter(subjects__name=subject) if subject else edits)[:RECENT]


def named(rows: QuerySet[Any], count: int) -> tuple[str, list[str]]:
    """What to call these rows in an edit's summary, and their names for its details."""
    names = [str(row) for row in rows[:MOST_DETAILS]]
    if count == 1:
        return f"“{names[0]}”", []
    more = [f"and {count - len(names):,} more"] if count > len(names) else []
    return counted(count, rows.model), names + more


class RecordedAdmin(QuickAdmin):
    """Records saves and deletes in the history, and shows a row's edits on its page."""

    light = False
    """Whether a row stands alone, so that adding or deleting it can be undone too."""

    def record(
        self, request: HttpRequest, summary: str, ids: Iterable[object] = ()
    ) -> AbstractContextManager[Recording]:
        permission = f"{self.opts.app_label}.change_{self.opts.model_name}"
        subjects = [Subject.name_of(self.model, pk) for pk in ids]
        return recording(request.user.get_username(), permission, summary, subjects)

    def subjects(self, obj: Any) -> list[str]:
        """The rows in whose history a change to this one appears."""
        return [Subject.name_of(self.model, obj.pk)]

    def watch(self, record: Recording, obj: Any, form: Any) -> None:
        """Watch all that saving this row may write."""
        record.watch(self.rows(obj))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        with self.record(request, "") as record:
            if change:
                record.details += [_in_words(form, name) for name in form.changed_data]
                self.watch(record, obj, form)
            super().save_model(request, obj, form, change)
            if not change:
                record.added(self.rows(obj))
            record.undoable = change or self.light
            record.summary = (
                f"{'Changed' if change else 'Added'} the {self.opts.verbose_name} “{obj}”"
            )
            record.subjects += self.subjects(obj)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        if isinstance(message, str):  # Not a save, which Django describes as a list.
            with self.record(request, message, [obj.pk]) as record:
                record.undoable = False
        return super().log_change(request, obj, message)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.rows(obj))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        what, names = named(queryset, queryset.count())
        with self.record(request, f"Deleted {what}") as record:
            record.details, record.undoable = names, self.light
            if self.light:
                rows = list(queryset)
                record.watch(self.rows(*rows))
                record.subjects += {name for row in rows for name in self.subjects(row)}
            super().delete_queryset(request, queryset)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        if row := context["original"]:
            context["edits"] = recent_edits(request, Subject.name_of(self.model, row.pk))
        return super().render_change_form(request, context, *args, **kw)

    def history_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        return redirect(list_url(Edit, of=Subject.name_of(self.model, unquote(object_id))))


def _in_words(form: Any, name: str) -> str:
    field, old = form.fields[name], form[name].initial
    if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
        old = field.queryset.filter(pk=old).first()
    return f"{form[name].label}: {_shown(old)} → {_shown(form.cleaned_data[name])}"


def _shown(value: Model | str | float | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:g}"
    return f"“{value}”" if value else "nothing"


class SubjectFilter(admin.SimpleListFilter):
    """Set by a row's History link."""

    title = "subject"
    parameter_name = "of"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, "The chosen one")] if (name := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(subjects__name=self.value()) if self.value() else queryset


class EditAdmin(ReadOnlyAdmin):
    ordering = ["-pk"]
    list_filter = [SubjectFilter, "by", "at"]
    search_fields = ["summary"]
    fields = ["at", "by", "summary", "undone_at", "undone_by"]
    change_list_template = "admin/workbench/edit_list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("changes")

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<int:pk>/undo/", require_POST(self.undo), "view"), *super().get_urls()]

    def undo(self, request: HttpRequest, pk: int) -> HttpResponse:
        edit = get_object_or_404(self.get_queryset(request), pk=pk)
        if not request.user.has_perm(edit.permission):
            raise PermissionDenied
        try:
            undoing.undo(pk, request.user.get_username())
        except undoing.UndoError as error:
            self.message_user(request, f"Nothing was undone. {error}", "error")
        else:
            self.message_user(request, f"Undone: {edit}.", "success")
        return back(request)
