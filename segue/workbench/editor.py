"""The page of an album or a song: the tag editor, with its lists beside it."""

from contextlib import suppress
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from catalog.admin.items import ItemAdmin
from catalog.admin.links import list_url
from catalog.models import Item, TagWeight
from segue.models import Subject
from segue.workbench import pins, weights
from segue.workbench.history import RecordedAdmin, recent_edits
from segue.workbench.journal import Recording, recording
from segue.workbench.preview import preview
from similarity.lists import placed_methods
from similarity.models import Override, Place
from similarity.warming import WarmingUpError

PIN_PERMISSIONS = [f"similarity.{verb}_override" for verb in ("add", "change", "delete")]
VERBS = {"pin": "Pinned", "block": "Blocked", "": "Released"}


class TagSavingAdmin(ItemAdmin):
    form = weights.TaggedForm

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        weights.save_changes(obj.pk, form.changes)


class EditorAdmin(RecordedAdmin, TagSavingAdmin):
    change_form_template = "admin/workbench/item_form.html"

    @property
    def places(self) -> list[Place]:
        return [place for place in Place if place.level == self.model.only_kind]

    def watch(self, record: Recording, obj: Any, form: Any) -> None:
        super().watch(record, obj, form)
        record.watch(TagWeight.objects.filter(item=obj), "edited")
        record.details += weights.describe(weights.weight_rows(obj.pk), form.changes)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        item = context["original"]
        context |= {
            "weight_rows": weights.weight_rows(item and item.pk),
            "places": self.places,
            "may_tag": self.has_change_permission(request) if item else True,
            "may_pin": request.user.has_perms(PIN_PERMISSIONS),
        }
        return super().render_change_form(request, context, *args, **kw)

    def get_urls(self) -> list[URLPattern]:
        # These are views of their own, since a post of the form would hold SQLite's write lock.
        return [
            self.route("<int:pk>/preview/", require_POST(self.preview), "view"),
            self.route("<int:pk>/pin/", require_POST(self.pin), "view"),
            *super().get_urls(),
        ]

    def preview(self, request: HttpRequest, pk: int, **context: Any) -> HttpResponse:
        item, place = self._item(pk), self._place(request)
        try:
            changes = weights.read_changes(request.POST.get("tag_changes", ""))
        except ValidationError as error:
            return _refusal(request, error)
        method = placed_methods()[place]
        blocks = pins.overrides_on(item).filter(action=Override.Action.BLOCK, place__in=["", place])
        context |= {
            "item": item,
            "method": method,
            "list_url": list_url(self.model),
            "changed": bool(changes),
            "blocked": [
                block.target.merged_into or block.target
                for block in blocks.select_related("target__merged_into").order_by("pk")
            ],
            "may_pin": request.user.has_perms(PIN_PERMISSIONS),
        }
        with suppress(WarmingUpError):  # The page asks again.
            context["preview"] = preview(item, place, method, changes)
        return render(request, "admin/workbench/preview.html", context)

    def pin(self, request: HttpRequest, pk: int) -> HttpResponse:
        """Pin, block or release a neighbour, and answer with the new preview and history."""
        if not request.user.has_perms(PIN_PERMISSIONS):
            raise PermissionDenied
        item, target = self._item(pk), self._item(request.POST.get("target", ""))
        place, action = self._place(request), request.POST.get("action", "")
        if action not in VERBS:
            raise Http404
        subject, summary = Subject.name_of(Item, pk), f"{VERBS[action]} “{target}” on “{item}”"
        try:
            with recording(
                request.user.get_username(), PIN_PERMISSIONS[1], summary, [subject]
            ) as record:
                record.watch(pins.overrides_on(item))
                pins.set_override(item, target, place, action)
        except ValidationError as error:
            return _refusal(request, error)
        return self.preview(request, pk, edits=recent_edits(request, subject))

    def _item(self, pk: int | str) -> Item:
        items = self.model.objects.filter(merged_into=None)
        found: Item = get_object_or_404(items, pk=pk if str(pk).isdecimal() else 0)
        return found

    def _place(self, request: HttpRequest) -> Place:
        if request.POST.get("place") not in self.places:
            raise Http404
        return Place(request.POST["place"])


def _refusal(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return render(request, "admin/workbench/refusal.html", {"error": error}, status=400)
