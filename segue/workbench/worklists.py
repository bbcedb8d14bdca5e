"""Filters that point editors to what needs their work."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib import admin
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.http import HttpRequest

from catalog.admin.links import list_url
from catalog.models import Album, Item, Kind, Song, Tag, TagWeight
from similarity.models import Place, Placement, Unlisted

ENOUGH_TAGS = 3
SHORT = 5000


def _few_tags(items: QuerySet[Any]) -> QuerySet[Any]:
    ignored = Tag.objects.filter(ignored=True)
    weights = TagWeight.objects.filter(item=OuterRef("pk"), weight__gt=0).exclude(tag__in=ignored)
    few = ~Exists(weights[ENOUGH_TAGS - 1 :]), Q(hidden=False)
    # A short list takes a pass over every item to find. Make that pass once, in the table's order.
    others = [kind for kind in Kind if kind != items.model.only_kind]
    found = Item.objects.exclude(kind__in=others).filter(*few).values_list("pk", flat=True)
    ids = list(found[: SHORT + 1])
    return items.filter(pk__in=ids) if len(ids) <= SHORT else items.filter(*few)


def _unlisted(albums: QuerySet[Any]) -> QuerySet[Any]:
    run = Placement.objects.filter(place=Place.SIMILAR_ALBUMS).values("method__current")
    return albums.filter(pk__in=Unlisted.objects.filter(run__in=run).values("item"), hidden=False)


def _used_once(tags: QuerySet[Any]) -> QuerySet[Any]:
    """An album that has the tag only through its song is not a second use."""
    own = TagWeight.objects.filter(tag=OuterRef("pk"), weight__gt=0)
    own = own.exclude(edited=None, imported=None)
    return tags.filter(Exists(own), ~Exists(own[1:]), ignored=False)


def _unused(tags: QuerySet[Any]) -> QuerySet[Any]:
    weights = TagWeight.objects.filter(tag=OuterRef("pk"), weight__gt=0)
    return tags.filter(~Exists(weights), merged_into=None)


class Worklist(NamedTuple):
    model: type[Model]
    slug: str
    title: str  # It follows the model's plural name.
    narrow: Callable[[QuerySet[Any]], QuerySet[Any]]

    @property
    def url(self) -> str:
        return list_url(self.model, worklist=self.slug)

    @property
    def name(self) -> str:
        return f"{self.model._meta.verbose_name_plural} {self.title}"

    def size(self) -> int:
        return self.narrow(self.model._default_manager.all()).count()


FEW_TAGS = Worklist(Album, "few-tags", f"with fewer than {ENOUGH_TAGS} tags", _few_tags)
UNLISTED = Worklist(Album, "unlisted", "in nobody's list", _unlisted)
USED_ONCE = Worklist(Tag, "used-once", "used once", _used_once)
WORKLISTS = [
    FEW_TAGS,
    UNLISTED,
    USED_ONCE,
    FEW_TAGS._replace(model=Song),
    Worklist(Tag, "unused", "not in use", _unused),
]


class WorklistFilter(admin.SimpleListFilter):
    title = parameter_name = "worklist"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        ours = [each for each in WORKLISTS if each.model is model_admin.model]
        return [(each.slug, each.title.capitalize()) for each in ours]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        chosen = {(each.model, each.slug): each for each in WORKLISTS}.get(
            (queryset.model, self.value() or "")
        )
        return chosen.narrow(queryset) if chosen else queryset
