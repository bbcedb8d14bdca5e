"""An item's list as it would be with unsaved tags, compared with the list as it is."""

from dataclasses import dataclass

from catalog.models import Item
from segue.workbench.weights import TagChange, weight_rows, weights_with
from similarity.lists import ListOptions, album_shelves, neighbors
from similarity.models import Method, Place
from similarity.models.runs import FIRST_PLACES, LIST_LENGTH
from similarity.packing import Entry
from similarity.reasons import Reasoned, with_reasons


@dataclass(frozen=True)
class Move:
    entry: Reasoned
    place: int | None  # From 1. None is beyond the whole list.
    was: int | None

    @property
    def enters(self) -> bool:
        return self.was is None or self.was > FIRST_PLACES

    @property
    def rise(self) -> int:
        """How many places it gains within the first ten."""
        return self.was - self.place if self.was and self.place and not self.enters else 0

    @property
    def distance(self) -> int:
        return abs(self.rise)


@dataclass(frozen=True)
class Preview:
    live: bool  # Whether the list follows unsaved tags.
    shown: list[Move]
    leaving: list[Move]

    @property
    def entering(self) -> int:
        return sum(move.enters for move in self.shown)

    @property
    def moving(self) -> int:
        return sum(bool(move.rise) for move in self.shown)


def preview(item: Item, place: Place, method: Method, changes: list[TagChange]) -> Preview:
    run, weights = method.current, None
    if live := bool(run and run.snapshot and run.engine.follows_edits):
        rows = weight_rows(item.pk)
        saved, weights = weights_with(rows, []), weights_with(rows, changes)
        before = after = neighbors(method, item.pk, ListOptions(LIST_LENGTH, weights=saved))
        if weights != saved:
            after = neighbors(method, item.pk, ListOptions(LIST_LENGTH, weights=weights))
    elif place is Place.RELATED_ALBUMS:
        before = after = album_shelves(item.pk)[place]
    else:
        before = after = neighbors(method, item.pk)
    old, new = _places(before), _places(after)
    gone = [
        entry
        for entry in before[:FIRST_PLACES]
        if new.get(entry.item_id, LIST_LENGTH) > FIRST_PLACES
    ]
    moves = [
        Move(entry, new.get(entry.item.pk), old.get(entry.item.pk))
        for entry in with_reasons(method, item.pk, after[:FIRST_PLACES] + gone, weights)
    ]
    shown = [move for move in moves if move.place and move.place <= FIRST_PLACES]
    return Preview(live, shown, moves[len(shown) :])


def _places(entries: list[Entry]) -> dict[int, int]:
    return {entry.item_id: place for place, entry in enumerate(entries, 1)}
