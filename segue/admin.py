"""The workbench's admins, which take the place of each app's plain ones."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import Model

from catalog.admin import items, listeners, tags
from catalog.models import Album, Artist, Item, OutsideId, Rating, Song, Tag, TagWeight
from segue.models import Edit, Subject
from segue.workbench import actions
from segue.workbench.editor import EditorAdmin
from segue.workbench.history import EditAdmin, RecordedAdmin
from segue.workbench.journal import Recording
from segue.workbench.listing import ListingAdmin
from segue.workbench.merges import MergingAdmin
from segue.workbench.worklists import WorklistFilter
from similarity.admin import methods, overrides
from similarity.models import Method, Override, Placement

admin.site.register(Edit, EditAdmin)


def replaces(model: type[Model]) -> Callable[[Any], Any]:
    admin.site.unregister(model)
    return admin.register(model)


class ItemWorkbench(ListingAdmin, MergingAdmin, EditorAdmin):
    list_filter = [WorklistFilter, *items.ItemAdmin.list_filter]
    actions = [actions.add_tag, actions.remove_tag, actions.hide, actions.show, "merge"]
    merge_advice = (
        "The one that you keep gets the others' ratings, plays, tags, songs and ids. "
        "The others are hidden, and an import that names them reaches the one that you keep."
    )


@replaces(Album)
class AlbumWorkbench(ItemWorkbench, items.AlbumAdmin):
    list_display = ["heading", "artist", "year", "top_tags"]


@replaces(Song)
class SongWorkbench(ItemWorkbench, items.SongAdmin):
    list_display = ["heading", "artist", "album", "top_tags"]


@replaces(Artist)
class ArtistWorkbench(MergingAdmin, items.ArtistAdmin):
    actions = ["merge"]
    merge_advice = (
        "The one that you keep gets the others' albums and songs, now and in every later import."
    )

    def watch(self, record: Recording, obj: Any, form: Any) -> None:
        super().watch(record, obj, form)
        record.watch(obj.merged.all())  # A new name makes an alias of the old one.


@replaces(Tag)
class TagWorkbench(MergingAdmin, tags.TagAdmin):
    list_filter = [WorklistFilter, *tags.TagAdmin.list_filter]
    actions = ["merge", actions.ignore, actions.heed]
    merge_advice = (
        "The other names stay as aliases, which imports honour. "
        "An album or song with several of these tags keeps the highest weight."
    )

    def watch(self, record: Recording, obj: Any, form: Any) -> None:
        super().watch(record, obj, form)
        record.watch(obj.aliases.all())  # A new name makes an alias of the old one.


@replaces(TagWeight)
class TagWeightWorkbench(RecordedAdmin, tags.TagWeightAdmin):
    def subjects(self, obj: Any) -> list[str]:
        return [*super().subjects(obj), Subject.name_of(Item, obj.item_id)]


@replaces(Override)
class OverrideWorkbench(RecordedAdmin, overrides.OverrideAdmin):
    light = True

    def subjects(self, obj: Any) -> list[str]:
        return [*super().subjects(obj), Subject.name_of(Item, obj.source_id)]


@replaces(OutsideId)
class OutsideIdWorkbench(RecordedAdmin, items.OutsideIdAdmin):
    light = True


@replaces(Rating)
class RatingWorkbench(RecordedAdmin, listeners.RatingAdmin):
    light = True


@replaces(Method)
class MethodWorkbench(RecordedAdmin, methods.MethodAdmin):
    pass


@replaces(Placement)
class PlacementWorkbench(RecordedAdmin, methods.PlacementAdmin):
    pass
