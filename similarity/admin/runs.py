"""Runs and what they produce, in the admin."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from catalog.admin import searching
from catalog.admin.base import JobAdmin, ReadOnlyAdmin
from catalog.admin.huge import HugeTableAdmin
from catalog.admin.links import joined, link, list_link
from catalog.models import Item
from similarity.admin.status import statuses
from similarity.models import Method, Neighbor, Pulse, Run, Shard, Unlisted
from similarity.packing import unpack_list

GLIMPSE = 3
"""How much of a list the page of many lists shows."""


@admin.register(Run)
class RunAdmin(JobAdmin):
    list_display = ["__str__", "status", "role", "lists", "covered", "created_at", "failure"]
    list_filter = ["state", "method"]
    list_select_related = ["method"]
    fields = ["method", "status", "role", "failure", "lists", "covered", "item_count"]
    fields += ["parameters", "attempt", "created_at", "finished_at"]
    change_form_template = "admin/similarity/run_form.html"

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        context["statuses"] = statuses(Method.objects.filter(runs=context["original"]))
        return super().render_change_form(request, context, *args, **kw)

    @admin.display(description="Its lists are")
    def role(self, run: Run) -> str:
        roles = {run.method.current_id: "Current", run.method.previous_id: "Kept for rollback"}
        return roles.get(run.pk, "Not in use")

    @admin.display(description="Lists", ordering="list_count")
    def lists(self, run: Run) -> str:
        return list_link(f"{run.list_count:,}", Neighbor, run=run.pk) if run.list_count else "0"

    @admin.display(description="Coverage", ordering="coverage")
    def covered(self, run: Run) -> str:
        return f"{run.coverage:.0%}"

    @admin.display(description="Parameters")
    def parameters(self, run: Run) -> str:
        return joined(f"{name} = {value}" for name, value in run.recipe["params"].items())


@admin.register(Shard)
class ShardAdmin(JobAdmin):
    list_display = ["__str__", "status", "attempt", "heartbeat", "failure"]
    fields = ["run", "start", "stop", "status", "failure", "attempt", "heartbeat"]


class RunFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> Any:
        runs = Run.objects.filter(list_count__gt=0).select_related("method")
        return [(run.pk, str(run)) for run in runs.order_by("method__slug", "-pk")]


class ResultAdmin(HugeTableAdmin, ReadOnlyAdmin):
    """Rows of a run. Each names an item that may have been deleted since."""

    list_filter = [("run", RunFilter)]
    search_help_text = "A whole title or id."


@admin.register(Neighbor)
class NeighborAdmin(ResultAdmin):
    owners = ("run__method",)
    list_display = ["id", "its_source", "glimpse", "run"]
    fields = ["its_source", "run", "shown_list", "exact_list"]

    @staticmethod
    def finder(rows: QuerySet[Any], term: str) -> QuerySet[Any]:
        runs = list(Run.objects.values_list("pk", flat=True))  # The index starts with the run.
        return rows.filter(run__in=runs, source__in=searching.items_called(term))

    def prepare_page(self, rows: list[Any]) -> None:
        _load_items(rows, GLIMPSE)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if row := super().get_object(request, object_id, from_field):
            _load_items([row], None)
        return row

    @admin.display(description="Album or song")
    def its_source(self, row: Any) -> str:
        return _named(row, row.source_id)

    @admin.display(description="Its first neighbours")
    def glimpse(self, row: Any) -> str:
        return _ranking(row, exact=True, limit=GLIMPSE)

    @admin.display(description="The best that may be shown")
    def shown_list(self, row: Any) -> str:
        return _ranking(row, exact=False)

    @admin.display(description="The plain ranking")
    def exact_list(self, row: Any) -> str:
        return _ranking(row, exact=True)


def _load_items(rows: list[Any], limit: int | None) -> None:
    """Give each row `items`: by id, all that the start of its lists name."""
    ids = {row.source_id for row in rows}
    for row in rows:
        entries = unpack_list(row.exact, exact=True) + unpack_list(row.shown, exact=False)
        ids.update(entry.item_id for entry in entries[:limit])
    items = Item.objects.select_related("artist").in_bulk(ids)
    for row in rows:
        row.items = items


def _named(row: Any, pk: int) -> str:
    return link(row.items[pk]) if pk in row.items else f"Deleted item {pk}"


def _ranking(row: Any, *, exact: bool, limit: int | None = None) -> str:
    entries = unpack_list(row.exact if exact else row.shown, exact=exact)[:limit]
    places = [
        (_named(row, entry.item_id), row.items.get(entry.item_id), entry) for entry in entries
    ]
    return render_to_string("admin/similarity/ranking.html", {"places": places})


@admin.register(Unlisted)
class UnlistedAdmin(ResultAdmin):
    owners = ("item", "run__method")
    list_display = ["id", "its_item", "run"]
    fields = ["its_item", "run"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(item__hidden=False)


@admin.register(Pulse)
class PulseAdmin(ReadOnlyAdmin):
    list_display = ["at"]
