"""What every admin builds on: pages that stay quick on huge tables, and read-only records."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import PAGE_VAR
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from catalog.admin.deleting import Consequences, counted
from catalog.models import Job

MOST_COUNTED = 100_000
MOST_NAMED = 20
LONGEST_TERM = 500


class CappedPaginator(Paginator):  # type: ignore[type-arg]
    """Counts no further than `cap` rows, since counting millions is what makes a list slow."""

    cap = MOST_COUNTED

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[: self.cap + 1].count())

    @property
    def capped(self) -> bool:
        return self.count > self.cap


class QuickAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Never counts a whole huge table, and never loads the rows that a delete takes with it."""

    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    delete_advice = ""
    """Shown before a delete, to point to a gentler way."""
    finder: Callable[[QuerySet[Any], str], QuerySet[Any]] | None = None
    """A static function that searches in place of `search_fields`."""

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *args: Any, **kw: Any
    ) -> CappedPaginator:
        paginator = CappedPaginator(queryset, per_page, *args, **kw)
        page = request.GET.get(PAGE_VAR, "")
        if page.isdecimal() and len(page) < 10:
            paginator.cap += (int(page) - 1) * per_page
        return paginator

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        if "%00" in request.GET.urlencode():  # PostgreSQL takes no such text.
            raise IncorrectLookupParameters
        changelist: Any = super().get_changelist_instance(request)
        changelist.title = capfirst(self.opts.verbose_name_plural)
        if changelist.paginator.capped or not changelist.query:
            changelist.full_result_count = changelist.result_count  # No count by the search box.
        self.prepare_page(list(changelist.result_list))
        return changelist

    def prepare_page(self, rows: list[Any]) -> None:
        """Load what a list's columns need, for the rows of one page and in a few queries."""

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and isinstance(field.widget, RelatedFieldWidgetWrapper):
            field.widget.can_delete_related = False  # Its cross looks as if it cleared the field.
        return field

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        term = search_term.replace("\0", "").strip()[:LONGEST_TERM]
        if term and self.finder:
            return self.finder(queryset, term), False
        return super().get_search_results(request, queryset, term)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        if "delete_selected" in actions:  # Django's own lists every row, and posts them all back.
            actions["delete_selected"] = self.get_action("delete_selected")
        return actions

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Whoever may delete a row may delete its parts, even those with a read-only admin."""
        rows = objs if isinstance(objs, QuerySet) else self.rows(*objs)
        found = Consequences.of(rows)
        return [str(row) for row in objs[:MOST_NAMED]], found.counts, set(), found.protected

    def render_delete_form(self, request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
        title = f"Delete the {self.opts.verbose_name} “{context['object']}”?"
        context |= {"title": title, "advice": self.delete_advice}
        return super().render_delete_form(request, context)

    def rows(self, *objects: Model) -> QuerySet[Any]:
        every: QuerySet[Any] = self.model._default_manager.all()
        return every.filter(pk__in=[row.pk for row in objects])

    def route(self, pattern: str, view: Callable[..., Any], permission: str) -> URLPattern:
        """A further view, named for its function, for those with this permission on the model.

        One that needs more than "view" writes, and so takes only a POST.
        """

        def checked(request: HttpRequest, **kwargs: Any) -> Any:
            if not getattr(self, f"has_{permission}_permission")(request):
                raise PermissionDenied
            return view(request, **kwargs)

        guarded = checked if permission == "view" else require_POST(checked)
        name = f"{self.opts.app_label}_{self.opts.model_name}_{view.__name__}"
        return path(pattern, self.admin_site.admin_view(guarded), name=name)

    def ask(self, request: HttpRequest, title: str, template: str, **context: Any) -> HttpResponse:
        """An action's own page. It posts the selection back, however large, with `confirmed`."""
        request.current_app = self.admin_site.name
        context |= {
            "title": title,
            "opts": self.opts,
            "action": request.POST["action"],
            "select_across": request.POST.get("select_across", "0"),
            "selected": request.POST.getlist(ACTION_CHECKBOX_NAME),
        }
        context = self.admin_site.each_context(request) | {"media": self.media} | context
        return TemplateResponse(request, f"admin/actions/{template}.html", context)

    @admin.action(permissions=["delete"], description="Delete…")
    def delete_selected(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        names, counts, lacking, protected = self.get_deleted_objects(rows, request)
        if type(self).has_delete_permission is not QuickAdmin.has_delete_permission:
            protected += [
                str(row) for row in rows.iterator() if not self.has_delete_permission(request, row)
            ][:MOST_NAMED]
        what = counted(rows.count(), self.model)
        if lacking or protected or "confirmed" not in request.POST:
            context = {"deleted_objects": names, "model_count": dict(counts).items()}
            context |= {"protected": [*protected, *lacking], "advice": self.delete_advice}
            return self.ask(request, f"Delete {what}?", "delete", **context)
        with transaction.atomic():
            self.log_deletions(request, rows[:MOST_NAMED])
            self.delete_queryset(request, rows)
        self.message_user(request, f"Deleted {what}.", "success")
        return None


class ReadOnlyAdmin(QuickAdmin):
    """Rows that only Segue itself writes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class JobAdmin(ReadOnlyAdmin):
    """Background work. `status` is its state with a progress bar, and `failure` its error."""

    list_display: Any = ["__str__", "status", "created_at", "finished_at"]
    list_filter = ["state"]
    ordering = ["-pk"]

    @admin.display(description="State", ordering="state")
    def status(self, job: Job) -> str:
        if job.state in (Job.State.RUNNING, Job.State.WAITING):
            return format_html('<progress value="{}"></progress> {}', job.progress, job.step)
        return format_html('<span class="badge {}">{}</span>', job.state, job.get_state_display())

    @admin.display(description="Error")
    def failure(self, job: Job) -> str:
        return format_html('<span class="failure">{}</span>', job.error) if job.error else "None"
