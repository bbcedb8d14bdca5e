"""Why each entry is in its list."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from catalog.models import Item, Tag
from similarity import queries
from similarity.engine.ranking import ENOUGH_FANS
from similarity.models import Method
from similarity.packing import Entry

MOST_TAGS = 3


@dataclass(frozen=True)
class Reasoned:
    """An entry with its item, and the evidence of the kinds that its method reads."""

    item: Item  # With its artist and album loaded.
    score: float | None
    pinned: bool
    tags: list[Tag]  # The strongest that both have.
    fans: int  # How many listeners like both; 0 when there are too few to say.
    sound: bool

    @property
    def reason(self) -> str:
        parts = [
            "Editor's pick" if self.pinned else "",
            f"{self.fans:,} listeners like both" if self.fans else "",
            f"Shares {', '.join(tag.name for tag in self.tags)}" if self.tags else "",
            "Sounds alike" if self.sound else "",
        ]
        return " · ".join(filter(None, parts))


def with_reasons(
    method: Method, source: int, entries: list[Entry], weights: Mapping[int, float] | None = None
) -> list[Reasoned]:
    """Load the entries' items and evidence, in as many queries for fifty as for one.

    `weights` stand in for the source's own tags, as they do in a preview.
    """
    if not entries:
        return []
    ids = [entry.item_id for entry in entries]
    inputs = (method.current or method).engine.inputs
    items = {item.pk: item for item in queries.items(ids)}
    tags = _shared_tags(source, ids, weights) if "tags" in inputs else {}
    reasoned = []
    for entry in entries:
        shared, fans = tags.get(entry.item_id, []), entry.fans if entry.fans >= ENOUGH_FANS else 0
        # An entry is shown for its fans, its tags or its sound. Only the last leaves no trace.
        sound = "audio" in inputs and entry.score is not None and not (fans or shared)
        if item := items.get(entry.item_id):
            reasoned.append(Reasoned(item, entry.score, entry.pinned, shared, fans, sound))
    return reasoned


def _shared_tags(
    source: int, ids: list[int], unsaved: Mapping[int, float] | None
) -> dict[int, list[Tag]]:
    weights: dict[int, dict[int, float]] = defaultdict(dict)
    names = {}
    for item, tag, name, weight in queries.weights([source, *ids]):
        weights[item][tag], names[tag] = weight, name
    own = weights[source] if unsaved is None else unsaved
    tags = {pk: Tag(pk=pk, name=names[pk]) for pk in own.keys() & names if own[pk] > 0}

    def strongest(other: dict[int, float]) -> list[Tag]:
        shared = sorted(tags.keys() & other, key=lambda pk: (-own[pk] * other[pk], names[pk]))
        return [tags[pk] for pk in shared[:MOST_TAGS]]

    return {pk: strongest(weights[pk]) for pk in ids}
