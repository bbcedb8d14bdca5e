"""A list of neighbours as a page shows it: with reasons, or with why it is empty."""

from dataclasses import dataclass

from catalog.models import Input, Item
from similarity.lists import album_shelves, neighbors, placed_methods
from similarity.models import Method, Place
from similarity.packing import Entry
from similarity.reasons import Reasoned, with_reasons

_BASES = {Input.TAGS: "tags", Input.RATINGS: "listeners' ratings", Input.AUDIO: "sound"}
# None of these depends on the item's own listeners, so none says whether it has any.
_NEEDS = {
    Input.TAGS: "a tag in common",
    Input.RATINGS: "at least two listeners who like both",
    Input.AUDIO: "audio to compare",
}


@dataclass(frozen=True)
class Shelf:
    place: Place
    method: Method
    source: Item
    entries: list[Reasoned]

    @property
    def cards(self) -> list[tuple[Item, str, str, str, str, str]]:
        """The slider's rows as plain text, which a template renders far sooner than attributes."""
        return [
            (
                item := entry.item,
                item.title,
                str(item.artist or ""),
                item.get_absolute_url(),
                entry.reason,
                f"/compare/{self.source.pk}/{item.pk}/" if entry.tags else "",
            )
            for entry in self.entries
        ]

    @property
    def inputs(self) -> list[Input]:
        return [Input(name) for name in (self.method.current or self.method).engine.inputs]

    @property
    def basis(self) -> str:
        """What the list is made from, without the inputs that the catalogue has never had."""
        read = self.method.current.revisions if self.method.current else {}
        present = [name for name in self.inputs if read.get(name)] or self.inputs
        return _listed([_BASES[name] for name in present], "and")

    @property
    def needs(self) -> str:
        return _listed([_NEEDS[name] for name in self.inputs], "or")


def shelves_of_album(album: Item) -> dict[Place, Shelf]:
    methods = placed_methods()
    lists = album_shelves(album.pk, methods=methods)
    return {place: _shelf(place, methods[place], album, lists[place]) for place in lists}


def shelf_of(item: Item, place: Place) -> Shelf:
    """Similar albums or Similar songs, which depend on no other list."""
    method = placed_methods()[place]
    return _shelf(place, method, item, neighbors(method, item.pk))


def _shelf(place: Place, method: Method, source: Item, entries: list[Entry]) -> Shelf:
    return Shelf(place, method, source, with_reasons(method, source.pk, entries))


def _listed(parts: list[str], joiner: str) -> str:
    return f" {joiner} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
