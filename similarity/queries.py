"""The queries behind every list that is read."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from catalog.models import Item, TagWeight
from catalog.queries import compiled_once
from similarity.models import Neighbor, Override, Placement

Ids = Collection[int]


@compiled_once
def placements() -> QuerySet[Placement]:
    return Placement.objects.select_related("method__current")


@compiled_once
def shown_lists(runs: Ids, sources: Ids) -> QuerySet[Neighbor, Any]:
    return Neighbor.objects.filter(run__in=runs, source__in=sources).values_list("source", "shown")


@compiled_once
def exact_lists(runs: Ids, sources: Ids) -> QuerySet[Neighbor, Any]:
    return Neighbor.objects.filter(run__in=runs, source__in=sources).values_list("source", "exact")


@compiled_once
def overrides(methods: Ids, sources: Ids) -> QuerySet[Override, Any]:
    places = Placement.objects.filter(method__in=methods).values("place")
    merged = Item.objects.filter(merged_into__in=sources)
    rows = Override.objects.filter(
        Q(source__in=sources) | Q(source__in=merged), Q(place="") | Q(place__in=places)
    )
    return rows.order_by("pk").values_list("source", "source__merged_into", "target", "action")


@compiled_once
def facts(ids: Ids) -> QuerySet[Item, Any]:
    return Item.objects.filter(pk__in=ids).values_list(
        "pk", "hidden", "merged_into", "artist", "artist__is_nobody", "album", "tags_revision"
    )


@compiled_once
def items(ids: Ids) -> QuerySet[Item]:
    return Item.objects.select_related("artist", "album").filter(pk__in=ids)


@compiled_once
def weights(ids: Ids) -> QuerySet[TagWeight, Any]:
    rows = TagWeight.objects.counted().filter(item__in=ids)
    return rows.values_list("item", "tag", "tag__name", "weight")
