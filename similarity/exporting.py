"""A method's lists as a table."""

from collections.abc import Iterator

from catalog.models import Item
from similarity.lists import ListOptions, neighbor_lists
from similarity.models import Method

COLUMNS = ("source", "rank", "target", "score")


def list_rows(method: Method, options: ListOptions) -> Iterator[tuple[str, int, str, float | None]]:
    """Every list, by exported ids and in their order. A pin that was not ranked has no score."""
    keys = dict(Item.objects.visible().filter(kind=method.level).values_list("pk", "key"))
    for source, entries in neighbor_lists(method, sorted(keys, key=keys.__getitem__), options):
        known = (entry for entry in entries if entry.item_id in keys)
        for rank, entry in enumerate(known, 1):
            yield keys[source], rank, keys[entry.item_id], entry.score
