"""The algorithms that a method can use. Their code loads on first use."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from similarity.engine.arrays import Ints, Prepared
from similarity.engine.parameters import (
    BlendParameters,
    Parameters,
    RatingParameters,
    TagParameters,
)
from similarity.engine.ranking import Ranking, Showing

if TYPE_CHECKING:
    from similarity.engine.snapshot import Snapshot


@dataclass(frozen=True)
class Algorithm:
    title: str
    module: str  # In this package, with `prepare` and `rank`.
    inputs: tuple[str, ...]  # Of "tags", "ratings" and "audio".
    parameters: type[Parameters] = Parameters
    levels: tuple[str, ...] = ("album", "song")
    also_reads: tuple[str, ...] = ()  # Inputs that shape its lists, but give none by themselves.

    @property
    def follows_edits(self) -> bool:
        """Whether one item's list can be made from its weights alone, as the preview needs."""
        return self.inputs == ("tags",)

    def prepare(self, snapshot: "Snapshot", params: Parameters) -> Prepared:
        """Do all that does not depend on the source. The result includes the items' `ids`."""
        prepared: Prepared = import_module(self.module, __package__).prepare(snapshot, params)
        return prepared | {"ids": snapshot.ids}

    def rank(
        self, prepared: Prepared, rows: Ints, k: int, showing: Showing = Showing.NONE
    ) -> Ranking:
        """The k best items for each of `rows`, whichever other rows are asked for with it."""
        ranking: Ranking = import_module(self.module, __package__).rank(prepared, rows, k, showing)
        return ranking


ALGORITHMS = {
    "tags": Algorithm("Tag score", ".tags", ("tags",), TagParameters),
    "tags-draft": Algorithm("Draft tag score", ".tags", ("tags",)),
    "ratings": Algorithm("Rating score", ".ratings", ("ratings",), RatingParameters),
    "content": Algorithm("Content score", ".content", ("audio",), levels=("song",)),
    "sound": Algorithm("Sound", ".sound", ("audio",), levels=("song",), also_reads=("tags",)),
    "blend": Algorithm("Blend", ".blend", ("tags", "ratings", "audio"), BlendParameters),
}
