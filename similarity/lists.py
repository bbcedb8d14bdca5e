"""Reading lists. Pages, the API, exports and blind tests all come through `neighbor_lists`.

A run's rows never change, so hiding, merges, pins and blocks are applied here.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from catalog.bulk import batches
from catalog.tagging import weights_of
from similarity import queries, warming
from similarity.engine.ranking import PER_ALBUM, PER_ARTIST, Showing
from similarity.models import Method, Override, Place, Run
from similarity.models.runs import FIRST_PLACES
from similarity.packing import Entry, unpack_list


@dataclass(frozen=True)
class ListOptions:
    limit: int = FIRST_PLACES
    exact: bool = False  # The plain ranking. It may rest on one listener, so it is for staff only.
    same_artist: bool = True  # Whether the source's own artist may appear.
    curated: bool = True  # Whether pins and blocks apply.
    without: Collection[int] = ()  # Items to pass over, unless they are pinned.
    weights: Mapping[int, float] | None = None  # Preview the source as if it had these tags.
    # Either of these makes the lists be computed afresh, which is work for a job.
    varied: bool = True  # False lifts the limits on artists, albums and versions.
    pool: Collection[int] | None = None  # Only these items, and the sources, take part.


class ReplacedRunError(Exception):
    """The run was removed while its lists were being read."""


class _Facts(NamedTuple):
    hidden: bool
    merged_into: int | None
    artist: int | None  # None for "Various Artists" too.
    album: int | None
    tags_revision: int


def placed_methods() -> dict[Place, Method]:
    return {Place(placement.place): placement.method for placement in queries.placements()}


def neighbors(method: Method, source: int, options: ListOptions | None = None) -> list[Entry]:
    return next(neighbor_lists(method, [source], options))[1]


def album_shelves(
    album: int, options: ListOptions | None = None, methods: dict[Place, Method] | None = None
) -> dict[Place, list[Entry]]:
    """An album's two lists. Related albums leaves out what the Similar slider shows."""
    methods, options = methods or placed_methods(), options or ListOptions()
    similar = neighbors(methods[Place.SIMILAR_ALBUMS], album, options)
    seen = [*options.without, *(entry.item_id for entry in similar[:FIRST_PLACES])]
    related = neighbors(methods[Place.RELATED_ALBUMS], album, replace(options, without=seen))
    return {Place.SIMILAR_ALBUMS: similar, Place.RELATED_ALBUMS: related}


def neighbor_lists(
    method: Method, sources: Iterable[int], options: ListOptions | None = None
) -> Iterator[tuple[int, list[Entry]]]:
    """Each source with its list, all from one run. A hidden or unknown source has an empty one."""
    options = options or ListOptions()
    facts: dict[int, _Facts | None] = {}
    afresh = options.pool is not None or not options.varied
    for batch in [list(sources)] if afresh else batches(sources, 2000):
        lists = _afresh(method, batch, options) if afresh else _stored(method, batch, options)
        overrides = _overrides(method, batch) if options.curated and not options.exact else {}
        wanted = {entry.item_id for entries in lists.values() for entry in entries}
        _learn(facts, wanted.union(batch, *overrides.values()))
        if not afresh and (fresh := _edited(method, batch, facts, options)):
            lists |= fresh
            _learn(facts, {entry.item_id for entries in fresh.values() for entry in entries})
        for source in batch:
            entries, chosen = lists.get(source, []), overrides.get(source, {})
            yield source, _curated(source, entries, chosen, facts, options)


def _stored(method: Method, sources: list[int], options: ListOptions) -> dict[int, list[Entry]]:
    if method.current_id is None:
        return {}
    read = queries.exact_lists if options.exact else queries.shown_lists
    packed = dict(read([method.current_id], sources))
    if len(sources) > 1 and len(packed) < len(sources):
        kept = Run.objects.filter(pk=method.current_id).exclude(current_of=None, previous_of=None)
        if not kept.exists():
            raise ReplacedRunError(f"{method.slug} was recomputed twice meanwhile. Try again.")
    return {source: unpack_list(data, exact=options.exact) for source, data in packed.items()}


def _afresh(method: Method, sources: list[int], options: ListOptions) -> dict[int, list[Entry]]:
    from similarity import live  # Numba is slow to import, and stored lists do not need it.

    showing = Showing.VARIED if options.varied else Showing.UNVARIED
    packed = live.from_catalogue(method, sources, options.pool, showing)
    return {source: _chosen(lists, options) for source, lists in packed.items()}


def _edited(
    method: Method, sources: list[int], facts: dict[int, _Facts | None], options: ListOptions
) -> dict[int, list[Entry]]:
    """Fresh lists for the sources whose tags are not the ones that the run read."""
    run = method.current
    if not (run and run.snapshot and run.engine.follows_edits):
        return {}
    if options.weights is not None:
        weights = dict.fromkeys(sources, options.weights)
    else:
        read = run.revisions["tags"]
        edited = [pk for pk in sources if (known := facts[pk]) and known.tags_revision > read]
        weights = dict(weights_of(edited)) if edited else {}
    if not weights:
        return {}
    if warming.under_way():
        if options.weights is not None:
            raise warming.WarmingUpError
        return {}  # The stored lists stand in until the kernel is ready.
    from similarity import live

    lists = {}
    with suppress(FileNotFoundError):  # Without its snapshot, a run still has its stored lists.
        for source, its_weights in weights.items():
            packed = live.from_weights(run, source, its_weights)
            lists[source] = _chosen(packed[source], options)
    return lists


def _chosen(lists: tuple[bytes, bytes], options: ListOptions) -> list[Entry]:
    return unpack_list(lists[0 if options.exact else 1], exact=options.exact)


def _overrides(method: Method, sources: list[int]) -> dict[int, dict[int, str]]:
    """Each source's pinned and blocked targets, oldest first. Merged items pass theirs on."""
    overrides: dict[int, dict[int, str]] = defaultdict(dict)
    for source, winner, target, action in queries.overrides([method.pk], sources):
        overrides[winner or source][target] = action
    return overrides


def _learn(facts: dict[int, _Facts | None], ids: set[int]) -> None:
    """Add these items, and those that they were merged into. A deleted item has None."""
    winners = set()
    for batch in batches(pk for pk in ids if pk not in facts):
        facts.update(dict.fromkeys(batch))
        for pk, hidden, winner, artist, nobody, album, revision in queries.facts(batch):
            facts[pk] = _Facts(hidden, winner, None if nobody else artist, album, revision)
            if winner:
                winners.add(winner)
    if winners:
        _learn(facts, winners)


def _curated(
    source: int,
    entries: list[Entry],
    overrides: dict[int, str],
    facts: dict[int, _Facts | None],
    options: ListOptions,
) -> list[Entry]:
    own = facts[source]
    if own is None or (own.hidden and options.weights is None):
        return []

    def survivor(pk: int) -> int:
        known = facts[pk]
        return (known and known.merged_into) or pk

    actions = {survivor(target): action for target, action in overrides.items()}
    ranked = {survivor(entry.item_id): entry for entry in reversed(entries)} if actions else {}
    pins = [
        ranked.get(pk, Entry(pk, None))._replace(pinned=True)
        for pk, action in actions.items()
        if action == Override.Action.PIN
    ]
    passed = {source, *(pk for pk, action in actions.items() if action == Override.Action.BLOCK)}
    limited = options.varied and not options.exact
    artists, albums = Counter[int | None](), Counter[int | None]()
    result: list[Entry] = []
    for entry in pins + entries:
        if len(result) == options.limit:
            break
        pk = survivor(entry.item_id)
        known = facts[pk]
        if known is None or known.hidden or pk in passed:
            continue
        if not options.same_artist and known.artist and known.artist == own.artist:
            continue
        if not entry.pinned and pk in options.without:
            continue
        if limited:
            # The kernel kept these limits, but pins and merges since then count towards them too.
            crowded = (known.artist and artists[known.artist] >= PER_ARTIST) or (
                known.album and albums[known.album] >= PER_ALBUM
            )
            if crowded and not entry.pinned:
                continue
            artists[known.artist] += 1
            albums[known.album] += 1
        passed.add(pk)
        result.append(entry if pk == entry.item_id else entry._replace(item_id=pk))
    return result
