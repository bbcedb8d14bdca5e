"""A method's lists as a table."""

from catalog.garbage import without_collection
from catalog.models import Item
from catalog.spreadsheets import Writable, csv_cell
from similarity.lists import ListOptions, neighbor_lists
from similarity.models import Method

LISTS_PER_WRITE = 1000


@without_collection()
def write_lists(out: Writable, method: Method, options: ListOptions) -> None:
    """Every list as CSV, by exported ids and in their order. An unranked pin has no score."""
    keys = dict(Item.objects.visible().filter(kind=method.level).values_list("pk", "key"))
    cells = {pk: csv_cell(key) for pk, key in keys.items()}  # Once an item, not once a row.
    lines = ["source,rank,target,score\n"]
    lists = neighbor_lists(method, sorted(keys, key=keys.__getitem__), options)
    for done, (source, entries) in enumerate(lists, 1):
        known = [entry[:2] for entry in entries if entry.item_id in cells]
        start = cells[source]
        lines += [
            f"{start},{rank},{cells[target]},{'' if score is None else f'{score:.6f}'}\n"
            for rank, (target, score) in enumerate(known, 1)
        ]
        if done % LISTS_PER_WRITE == 0:
            out.write("".join(lines))
            lines = []
    out.write("".join(lines))
