"""Taking items off the site by hand, and putting them back."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction

from catalog import tagging
from catalog.bulk import batches
from catalog.models import Input, Item, Revision


@transaction.atomic
def set_hidden(item_ids: Collection[int], hidden: bool) -> None:
    """No import undoes this. An item that was merged away stays hidden."""
    albums = set()
    for batch in batches(item_ids):
        changing = Item.objects.filter(pk__in=batch, hidden=not hidden, merged_into=None)
        by_fields = defaultdict(list)
        for pk, album, fields in changing.values_list("pk", "album", "edited_fields"):
            by_fields[frozenset({*fields, "hidden"})].append(pk)
            albums.add(album)
        for edited, ids in by_fields.items():
            Item.objects.filter(pk__in=ids).update(hidden=hidden, edited_fields=sorted(edited))
    if albums - {None}:
        tagging.tags_changed(filter(None, albums), by_hand=True)
    Revision.bump(Input.ITEMS)
