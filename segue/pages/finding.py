"""From the id in an address to the row that a page shows."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.models import Artist, Item, Tag
from catalog.queries import compiled_once

Row = TypeVar("Row", Item, Artist, Tag)


def page_of(
    rows: QuerySet[Row], shown: Callable[[Row], bool]
) -> Callable[[Callable[[HttpRequest, Row], HttpResponse]], Callable[..., HttpResponse]]:
    """Give a view its row. A merged row leads to its winner, and one not `shown` is not found."""
    rows_with = compiled_once(lambda ids: rows.filter(pk__in=ids))

    def decorate(view: Callable[[HttpRequest, Row], HttpResponse]) -> Callable[..., HttpResponse]:
        @wraps(view)
        def by_id(request: HttpRequest, pk: int) -> HttpResponse:
            row = next(iter(rows_with([pk])), None)
            if row and (winner := row.merged_into):
                return redirect(winner)  # Not permanently, since a merge can be undone.
            if row is None or not shown(row):
                raise Http404
            return view(request, row)

        return by_id

    return decorate


def visible_item(pk: int) -> Item:
    """The item, or the one that it was merged into."""
    item = get_object_or_404(Item.objects.select_related("artist", "album"), pk=pk)
    item = item.merged_into or item
    if item.hidden:
        raise Http404
    return item
