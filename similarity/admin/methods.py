"""Methods and their places in the admin, with "recompute now" and rollback."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern
from django.utils import timezone

from catalog.admin.links import back, joined, link
from catalog.admin.writing import CarefulAdmin
from similarity import publishing, schedule
from similarity.admin.parameters import given_parameters, method_form, parameter_fields
from similarity.admin.status import statuses
from similarity.admin.surface import surface
from similarity.engine.algorithms import ALGORITHMS
from similarity.models import Method, Placement
from similarity.runs import request_run


@admin.register(Method)
class MethodAdmin(CarefulAdmin):
    list_display = ["name", "slug", "algorithm", "level", "daily", "shown_as"]
    list_filter = ["level", "algorithm"]
    search_fields = ["name", "slug"]
    actions = ["recompute_selected"]
    change_form_template = "admin/similarity/method_form.html"

    class Media:
        js = [forms.Script("similarity/method.js", type="module")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("placements")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Places, studies and API clients rely on these. Another algorithm is another method."""
        return ["slug", "algorithm", "level"] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return {} if obj else {"slug": ["name"]}

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        main = ["name", "slug", "algorithm", "level", "daily"]
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": [*main, "params"]})]
        return [(None, {"fields": main})] + [
            ("Parameters", {"fields": list(fields), "classes": ["parameters", f"of-{algorithm}"]})
            for algorithm in _algorithms(obj)
            if (fields := parameter_fields(algorithm))
        ]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kw: Any
    ) -> Any:
        return super().get_form(request, obj, change, form=method_form(_algorithms(obj)), **kw)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        if method := context["original"]:
            context["statuses"] = statuses(self.rows(method))
        return super().render_change_form(request, context, *args, **kw)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("plot/", self.plot, "view"),
            self.route("<int:pk>/recompute/", self.recompute, "change"),
            self.route("<int:pk>/roll-back/", self.roll_back, "change"),
            *super().get_urls(),
        ]

    @admin.display(description="Shown as")
    def shown_as(self, method: Method) -> str:
        return joined(method.placements.all())

    def plot(self, request: HttpRequest) -> HttpResponse:
        """The tag formula with the parameters as they stand in the form. Other scores have none."""
        algorithm = request.GET.get("algorithm", "")
        if algorithm not in ALGORITHMS:
            raise Http404
        if not ALGORITHMS[algorithm].follows_edits:
            return HttpResponse()
        form = forms.Form(request.GET)
        form.fields = parameter_fields(algorithm)
        context: dict[str, Any] = {"form": form}
        if form.is_valid():
            given = given_parameters(algorithm, form.cleaned_data)
            context |= surface(ALGORITHMS[algorithm].parameters(**given))
        return render(request, "admin/similarity/surface.html", context)

    def recompute(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.recompute_selected(request, [get_object_or_404(Method, pk=pk)])
        return back(request)

    @admin.action(permissions=["change"], description="Recompute now")
    def recompute_selected(self, request: HttpRequest, methods: Any) -> None:
        for method in methods:
            if not request_run(method):
                self.message_user(request, f"{method} is being computed already.")
            elif schedule.worker_is_alive():
                self.message_user(request, f"{method} is being recomputed.", "success")
            else:
                self.message_user(request, f"{method} is queued until a worker starts.", "warning")

    @transaction.atomic
    def roll_back(self, request: HttpRequest, pk: int) -> HttpResponse:
        """The button names the run to restore, so that a second click does not swap back."""
        method = get_object_or_404(Method.objects.select_for_update(no_key=True), pk=pk)
        held_until = schedule.next_daily_run(timezone.now())
        meant = request.POST.get("run") == str(method.previous_id)
        if meant and publishing.roll_back(method, held_until):
            self.log_change(request, method, f"Switched “{method}” to run {method.previous_id}")
            done = f"{method} shows the lists of run {method.previous_id} until the next daily run."
            self.message_user(request, done, "success")
        else:
            self.message_user(request, f"The runs of {method} have changed. Look again.", "warning")
        return back(request)


def _algorithms(method: Method | None) -> list[str]:
    return [method.algorithm] if method else list(ALGORITHMS)


@admin.register(Placement)
class PlacementAdmin(CarefulAdmin):
    """Every place always has a method."""

    list_display = ["place", "its_method"]
    list_select_related = ["method"]
    fields = ["place", "method"]
    readonly_fields = ["place"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if obj.method.current_id is None and request_run(obj.method):
            self.message_user(request, f"{obj} is empty until {obj.method} has run.", "warning")

    @admin.display(description="Method")
    def its_method(self, placement: Placement) -> str:
        return link(placement.method)
