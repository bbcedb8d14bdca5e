"""Pinning and blocking from an item's own page."""

from django.db.models import Q, QuerySet

from catalog.models import Item
from similarity.models import Override, Place


def overrides_on(source: Item) -> QuerySet[Override]:
    """Its own, and those of the items that were merged into it."""
    return Override.objects.filter(
        source__in=[source.pk, *source.merged.values_list("pk", flat=True)]
    )


def set_override(source: Item, target: Item, place: Place, action: str) -> None:
    """Pin or block a neighbour in place of what held before, or with no action do neither.

    A block holds in every list, or the album would pass from Similar to Related albums.
    """
    between = overrides_on(source).filter(Q(target=target) | Q(target__merged_into=target))
    if action == Override.Action.BLOCK:
        between.delete()
    else:
        between.filter(place__in=["", place]).delete()
    if action:
        where = place if action == Override.Action.PIN else ""
        override = Override(source=source, target=target, action=action, place=where)
        override.full_clean()
        override.save()
