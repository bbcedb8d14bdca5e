"""Suggestions as an editor types, for choosing a tag, an artist, an album or a song."""

from typing import Any, NamedTuple

from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern

from catalog import names
from catalog.admin.base import LONGEST_TERM, QuickAdmin
from catalog.admin.searching import find_tags
from catalog.admin.tags import uses
from catalog.models import Artist, Item, Tag
from catalog.models.tags import TAG_LENGTH

MOST_SUGGESTIONS = 8
MOST_CANDIDATES = 60


class Suggestion(NamedTuple):
    pk: int | None  # None for a tag that is yet to be made.
    name: str
    note: str


def note_on(row: Artist | Item) -> str:
    """What tells a row from its namesakes."""
    parts = [row.hidden and "hidden", row.artist, row.year] if isinstance(row, Item) else []
    return " · ".join(str(part) for part in [*parts, row.external_id] if part)


def suggest_tags(term: str) -> list[Suggestion]:
    """The tag that the term spells, then those that begin with it, the most used first."""
    key = names.tag_key(term)
    spelled = Tag.objects.filter(key=key).values_list("pk", "merged_into").first()
    exact = spelled and (spelled[1] or spelled[0])
    usable = Tag.objects.filter(merged_into=None, ignored=False)
    ids = [exact]
    for rows in (usable.filter(key__startswith=key), find_tags(usable, term)):
        ids += rows.order_by(Length("key"), "pk").values_list("pk", flat=True)[:MOST_CANDIDATES]
    tags = sorted(
        Tag.objects.filter(pk__in=filter(None, ids)).annotate(uses=uses()),
        key=lambda tag: (tag.pk != exact, not tag.key.startswith(key), -tag.uses),
    )
    found = [
        Suggestion(tag.pk, tag.name, "ignored" if tag.ignored else f"{tag.uses:,}")
        for tag in tags[:MOST_SUGGESTIONS]
    ]
    new = not exact and len(term) <= TAG_LENGTH
    return [*found, Suggestion(None, term, "new tag")] if new else found


class SuggestingAdmin(QuickAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.route("suggest/", self.suggest, "view"), *super().get_urls()]

    def suggest(self, request: HttpRequest) -> HttpResponse:
        term = names.tidy(request.GET.get("q", "").replace("\0", ""))[:LONGEST_TERM]
        found = self.suggestions(request, term) if term else []
        if "known" in request.GET:
            found = [suggestion for suggestion in found if suggestion.pk]
        return render(request, "admin/workbench/suggestions.html", {"suggestions": found})

    def suggestions(self, request: HttpRequest, term: str) -> list[Suggestion]:
        if self.model is Tag:
            return suggest_tags(term)
        rows: Any = self.get_search_results(request, self.get_queryset(request), term)[0]
        shortest = rows.order_by(Length("name_key"), "pk")[:MOST_SUGGESTIONS]
        return [Suggestion(row.pk, str(row), note_on(row)) for row in shortest]


class TellingAutocompleteView(AutocompleteJsonView):
    """Django's own autocomplete, with enough to tell one "Greatest Hits" from another."""

    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, Any]:
        result = {"id": str(getattr(obj, to_field_name)), "text": str(obj)}
        if isinstance(obj, Artist | Item):
            note = " · ".join(filter(None, [getattr(obj, "kind", ""), note_on(obj)]))
            result["text"] += f" ({note})" if note else ""
        return result
