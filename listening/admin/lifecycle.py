"""What both kinds of study share in the admin: the panel that prepares, opens and closes one."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import flatten_fieldsets
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from catalog.admin.base import QuickAdmin
from catalog.models.jobs import JobError
from listening.models import Preparation, Study
from listening.preparing import states

ALWAYS_EDITABLE = {"listed"}


class StudyAdmin(QuickAdmin):
    change_form_template = "listening/admin/change_form.html"
    list_display = ["title", "state", "finished", "created_at", "results"]
    list_filter = ["state"]
    search_fields = ["title"]
    ordering = ["-pk"]
    view_on_site = False
    delete_advice = "Closing a study stops it, and keeps its ballots."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        counted = Q(participants__rehearsal=False)
        return self.model.objects.filter(design=self.model.only_design).annotate(  # type: ignore[no-any-return]
            joined_count=Count("participants", filter=counted),
            finished_count=Count("participants__finished_at", filter=counted),
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Study | None = None) -> list[str]:
        if obj is None or obj.state == Study.State.DRAFT:
            return []
        fields = map(str, flatten_fieldsets(self.fieldsets or ()))
        return [name for name in fields if name not in ALWAYS_EDITABLE]

    def save_model(self, request: HttpRequest, obj: Study, form: Any, change: bool) -> None:
        if not change:
            obj.save()
            return
        if set(form.changed_data) - ALWAYS_EDITABLE:
            states.thaw(obj)
        columns = {field.name for field in obj._meta.concrete_fields}
        obj.save(update_fields=columns.intersection(form.changed_data))

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except JobError as error:  # It opened while the form was being saved.
            self.message_user(request, str(error), messages.ERROR)
            return redirect(request.path)

    def response_post_save_add(self, request: HttpRequest, obj: Study) -> HttpResponseRedirect:
        """Stay on the study, since its panel holds the next step."""
        return HttpResponseRedirect(obj.get_admin_url())

    response_post_save_change = response_post_save_add

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if study := context["original"]:
            context |= self._panel_context(request, study)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view, name = self.admin_site.admin_view(self.panel), f"listening_{self.opts.model_name}"
        return [path("<int:pk>/panel/", view, name=f"{name}_panel"), *super().get_urls()]

    def panel(self, request: HttpRequest, pk: int) -> HttpResponse:
        """The panel alone, for polling, or with POST what one of its buttons does."""
        study = get_object_or_404(self.get_queryset(request), pk=pk)
        posted = request.method == "POST"
        if not (self.has_change_permission if posted else self.has_view_permission)(request, study):
            raise PermissionDenied
        if posted:
            self._take_step(request, study, request.POST.get("step", ""))
            return redirect(study.get_admin_url())
        return render(request, "listening/admin/panel.html", self._panel_context(request, study))

    @admin.display(description="Finished", ordering="finished_count")
    def finished(self, study: Any) -> str:
        return f"{study.finished_count} of {study.participants_wanted}"

    @admin.display(description="")
    def results(self, study: Study) -> str:
        return format_html(
            '<a href="{}">Results</a>', reverse("listening:results", args=[study.code])
        )

    def _take_step(self, request: HttpRequest, study: Study, step: str) -> None:
        try:
            if step in ("prepare", "open"):
                states.request_preparation(study, opens=step == "open")
            elif step == "close":
                states.close(study)
            else:
                return
            self.log_change(request, study, f"Asked to {step} it.")
        except JobError as error:
            self.message_user(request, str(error), messages.ERROR)

    def _panel_context(self, request: HttpRequest, study: Study) -> dict[str, Any]:
        job = Preparation.objects.filter(study=study).first()
        return {
            "study": study,
            "job": job,
            "working": job and job.state in job.UNFINISHED,
            "link": request.build_absolute_uri(study.get_absolute_url()),
            "panel_url": reverse(f"admin:listening_{study.admin_name}_panel", args=[study.pk]),
            "may_change": self.has_change_permission(request, study),
        }
