"""Reading and changing the tags on items."""

from collections.abc import Collection, Iterable, Mapping

from django.db import connection, transaction

from catalog import names
from catalog.bulk import batches, id_list
from catalog.models import Input, Item, Revision, Tag, TagVote, TagWeight
from catalog.models.tags import FULL_WEIGHT

_DERIVE = """
    WITH counted AS (
        SELECT song.album_id, weight.item_id, weight.tag_id, weight.weight
        FROM catalog_item song
        CROSS JOIN catalog_tagweight weight
        CROSS JOIN catalog_tag tag
        WHERE song.album_id IN ({albums}) AND weight.item_id = song.id AND tag.id = weight.tag_id
            AND weight.weight > 0 AND NOT tag.ignored AND NOT song.hidden
    ), tagged AS (
        SELECT album_id, COUNT(DISTINCT item_id) AS songs FROM counted GROUP BY album_id
    )
    INSERT INTO catalog_tagweight (item_id, tag_id, derived)
    SELECT album_id, tag_id, SUM(weight) / MAX(songs)
    FROM counted JOIN tagged USING (album_id) GROUP BY album_id, tag_id
    ON CONFLICT (item_id, tag_id) DO UPDATE SET derived = excluded.derived
"""


def tag_named(name: str) -> Tag:
    """The tag that a spelling or an alias means. A new name makes a new tag."""
    tag, _ = Tag.objects.get_or_create(key=names.tag_key(name), defaults={"name": name})
    return tag.merged_into or tag


def free_keys(tag_ids: Collection[int]) -> None:
    """Give tags keys that no name has, so that they can trade names within a transaction."""
    for pk in tag_ids:
        Tag.objects.filter(pk=pk).update(key=f"\n{pk}")


def weights_of(item_ids: Collection[int]) -> dict[int, dict[int, float]]:
    """The weights that count, by item and then by tag."""
    weights: dict[int, dict[int, float]] = {item: {} for item in item_ids}
    rows = TagWeight.objects.counted().filter(item__in=item_ids)
    for item, tag, weight in rows.values_list("item", "tag", "weight"):
        weights[item][tag] = weight
    return weights


@transaction.atomic
def edit_weights(item_ids: Collection[int], weights: Mapping[int, float | None]) -> None:
    """Set an editor's weights on items, by tag id. 0 removes a tag, and None resets it."""
    for weight in weights.values():
        if weight is not None and not 0 <= weight <= FULL_WEIGHT:
            raise ValueError(f"A weight runs from 0 to {FULL_WEIGHT}, and {weight} does not.")
    TagWeight.objects.bulk_create(
        (
            TagWeight(item_id=item, tag_id=tag, edited=weight)
            for item in item_ids
            for tag, weight in weights.items()
        ),
        update_conflicts=True,
        unique_fields=["item", "tag"],
        update_fields=["edited"],
        batch_size=1000,
    )
    tags_changed(item_ids, by_hand=True)


@transaction.atomic
def tags_changed(item_ids: Iterable[int], *, by_hand: bool = False) -> None:
    """Bring albums' derived weights in step with these items, and record the change.

    Call it after writing weights, and with the albums that songs joined, left, or were hidden or
    deleted from. Items changed `by_hand` get fresh lists at once, without waiting for a run.
    """
    changed, albums = set(item_ids), set[int]()
    for batch in batches(changed):
        for pk, kind, album in Item.objects.filter(pk__in=id_list(batch)).values_list(
            "pk", "kind", "album"
        ):
            albums.add(pk if kind == "album" else album or 0)
    for batch in batches(sorted(albums - {0})):
        TagWeight.objects.filter(item__in=id_list(batch), derived__isnull=False).update(
            derived=None
        )
        with connection.cursor() as cursor:
            cursor.execute(_DERIVE.format(albums=", ".join(["%s"] * len(batch))), batch)
    for batch in batches(changed | albums):
        TagWeight.objects.filter(item__in=id_list(batch), weight__isnull=True).delete()
    revision = Revision.bump(Input.TAGS)
    if by_hand:
        for batch in batches(changed | albums):
            Item.objects.filter(pk__in=id_list(batch)).update(tags_revision=revision)


@transaction.atomic
def set_ignored(tag_ids: Collection[int], ignored: bool) -> None:
    """Ignore tags or use them again. A song with only ignored tags counts as untagged."""
    for batch in batches(tag_ids):
        Tag.objects.filter(pk__in=id_list(batch)).update(ignored=ignored)
    tags_changed(songs_tagged(tag_ids))


def songs_tagged(tag_ids: Iterable[int]) -> set[int]:
    """The songs through which these tags reach albums' derived weights."""
    on_songs = TagWeight.objects.filter(item__album__isnull=False).values_list("item", flat=True)
    return {song for batch in batches(tag_ids) for song in on_songs.filter(tag__in=id_list(batch))}


@transaction.atomic
def merge_tags(winner: Tag, loser: Tag) -> list[int]:
    """Make `loser` an alias of `winner`, and return the items that had it.

    An item with both keeps the higher weight.
    """
    if winner.pk == loser.pk or winner.merged_into_id:
        raise ValueError(f"“{loser}” cannot be merged into itself or into an alias.")
    items = list(loser.weights.values_list("item", flat=True))
    kept = {row.item_id: row for row in winner.weights.filter(item__tag_weights__tag=loser)}
    doubled = loser.weights.filter(item__tag_weights__tag=winner)
    for row in doubled:
        keep_higher(kept[row.item_id], row)
    TagWeight.objects.bulk_update(kept.values(), ["edited", "imported", "votes"], batch_size=200)
    doubled.delete()
    loser.weights.update(tag=winner)
    votes = loser.votes.values_list("item", "listener")
    TagVote.objects.bulk_create(
        (TagVote(item_id=item, tag=winner, listener_id=listener) for item, listener in votes),
        ignore_conflicts=True,
        batch_size=1000,
    )
    loser.votes.all().delete()
    loser.aliases.update(merged_into=winner)
    loser.merged_into = winner
    Tag.objects.filter(pk=loser.pk).update(merged_into=winner)
    tags_changed(items)
    return items


def keep_higher(kept: TagWeight, other: TagWeight) -> None:
    """Fold another weight into `kept`, without saving, so that the higher of the two counts."""
    if kept.edited is not None or other.edited is not None:
        kept.edited = max(kept.weight, other.weight)
    if kept.imported is None and other.imported is None:
        return
    best = max(kept, other, key=lambda row: row.imported or row.derived or 0)
    kept.imported, kept.votes = best.imported or best.derived or 0, best.votes
