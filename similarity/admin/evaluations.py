"""Evaluations in the admin: a form that starts one, and the page of its findings."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import ManyToManyField, QuerySet
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect

from catalog import jobs
from catalog.admin.base import JobAdmin, QuickAdmin
from catalog.admin.links import admin_url, joined
from similarity import schedule
from similarity.evaluation import presenting
from similarity.evaluation.bias import adopt_bias
from similarity.models import Method
from similarity.models.evaluations import Evaluation
from similarity.runs import request_run


@admin.register(Evaluation)
class EvaluationAdmin(JobAdmin):
    list_display = ["__str__", "compared", "status", "created_at", "failure"]
    autocomplete_fields = ["tag"]
    formfield_overrides = {ManyToManyField: {"widget": CheckboxSelectMultiple}}
    add_form_template = "admin/similarity/evaluation_add.html"
    change_form_template = "admin/similarity/evaluation.html"
    has_add_permission = QuickAdmin.has_add_permission
    has_delete_permission = QuickAdmin.has_delete_permission

    class Media:
        css = {"all": ["similarity/charts.css", "similarity/evaluation.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("findings").prefetch_related("methods")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj:
            return [(None, {"fields": ["status", "compared", "created_at"]})]
        return [
            (None, {"fields": ["methods", "most_items", "split"]}),
            ("The paper’s figures", {"fields": ["tag", "most_rated"]}),
        ]

    def get_urls(self) -> list[Any]:
        return [
            self.route("<int:pk>/json/", self.json, "view"),
            self.route("<int:pk>/adopt/<slug:level>/", self.adopt, "add"),
            *super().get_urls(),
        ]

    @admin.display(description="Methods")
    def compared(self, evaluation: Evaluation) -> str:
        slugs = [method.slug for method in evaluation.methods.all()]
        return joined(slugs) if slugs else "Those of the daily run"

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        jobs.send(form.instance)

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        if not schedule.worker_is_alive():
            self.message_user(request, f"{obj} is queued until a worker starts.", "warning")
        return redirect(admin_url(obj))

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        if evaluation := context["original"]:
            context |= {"title": str(evaluation), "subtitle": None}
            context["unfinished"] = evaluation.state in Evaluation.UNFINISHED
            context["may_adopt"] = self.may_adopt(request)
            context["levels"] = [_level(evaluation, level) for level in sorted(evaluation.findings)]
        return super().render_change_form(request, context, *args, **kw)

    def may_adopt(self, request: HttpRequest) -> bool:
        methods = self.admin_site.get_model_admin(Method)
        return self.has_add_permission(request) and methods.has_change_permission(request)

    def json(self, request: HttpRequest, pk: int) -> HttpResponse:
        evaluation = get_object_or_404(Evaluation, pk=pk, state=Evaluation.State.DONE)
        headers = {"Content-Disposition": f'attachment; filename="evaluation-{pk}.json"'}
        return JsonResponse(evaluation.findings, headers=headers, json_dumps_params={"indent": 2})

    def adopt(self, request: HttpRequest, pk: int, level: str) -> HttpResponse:
        if not self.may_adopt(request):
            raise PermissionDenied
        evaluation = get_object_or_404(Evaluation, pk=pk)
        if method := adopt_bias(evaluation, level):
            bias = method.params["bias"]
            self.log_change(request, method, f"Adopted a bias of {bias} from {evaluation}.")
            request_run(method)
            done = f"{method} now has a bias of {bias}. Its lists follow with its next run."
            self.message_user(request, done, "success")
        else:
            self.message_user(request, f"There is no bias to give {level}-ratings.", "warning")
        return redirect(admin_url(evaluation))


def _level(evaluation: Evaluation, level: str) -> dict[str, Any]:
    comparison, figures = (evaluation.findings[level][part] for part in ("comparison", "figures"))
    return {
        "name": level,
        "summary": presenting.summary(level, comparison),
        "notes": comparison["notes"],
        "tables": presenting.tables(comparison),
        "charts": list(presenting.measure_charts(comparison)),
        "figures_summary": presenting.figures_summary(level, figures, evaluation.narrowing),
        "figures": list(presenting.paper_figures(level, figures)),
        "best_bias": figures["best_bias"],
    }
