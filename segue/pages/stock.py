"""Totals over the whole catalogue, cached until it changes. None of them counts listeners."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from django.core.cache import cache
from django.db.models import Count

from catalog.bulk import batches
from catalog.models import Input, Item, Revision, Tag, TagWeight

MOST_TAGS = 300
Value = TypeVar("Value")


class StockedTag(NamedTuple):
    pk: int
    name: str
    kind: str
    uses: int


def item_counts() -> dict[str, int]:
    """How many visible albums and songs there are, by kind."""
    counts = Item.objects.visible().values_list("kind").annotate(count=Count("*"))
    return _cached("item-counts", [Input.ITEMS], lambda: dict(counts))


def commonest_tags() -> list[StockedTag]:
    """The tags on the most visible albums and songs, commonest first."""
    return _cached("commonest-tags", [Input.ITEMS, Input.TAGS], _count_tags)


def _count_tags() -> list[StockedTag]:
    hidden = Item.objects.filter(hidden=True)
    weights = TagWeight.objects.filter(weight__gt=0).exclude(item__in=hidden)
    uses = dict(weights.values_list("tag").annotate(uses=Count("*")).order_by("-uses", "tag"))
    tags: list[StockedTag] = []
    for batch in batches(uses, MOST_TAGS):
        rows = Tag.objects.filter(pk__in=batch, ignored=False).values_list("pk", "name", "kind")
        tags += [StockedTag(pk, name, kind, uses[pk]) for pk, name, kind in rows]
        if len(tags) >= MOST_TAGS:
            break
    return sorted(tags, key=lambda tag: (-tag.uses, tag.pk))[:MOST_TAGS]


def _cached(name: str, inputs: list[Input], compute: Callable[[], Value]) -> Value:
    changes = Revision.objects.filter(input__in=inputs).order_by("input")
    stamp = list(changes.values_list("number", "changed_at"))
    held: tuple[object, Value] | None = cache.get(f"stock-{name}")
    if held is None or held[0] != stamp:
        held = stamp, compute()
        cache.set(f"stock-{name}", held, timeout=24 * 3600)
    return held[1]
