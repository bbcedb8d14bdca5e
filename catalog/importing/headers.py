"""Telling which of a file's columns is which of ours."""

import difflib
import re
import unicodedata
from collections.abc import Sequence

from catalog.importing import schema
from catalog.importing.exports import EXPORTS
from catalog.importing.options import Options, Scale, scale_in
from catalog.importing.report import UnreadableError
from catalog.importing.synonyms import SYNONYMS, VAGUE
from catalog.models.jobs import JobError

Places = dict[str, list[int]]
"""Where each of our columns is in the file. Only lists of tags may be in several places."""

OURS = [name for name in (*schema.TYPES, "duration_ms") if name not in ("item_pk", "own_audio")]
_NOTE = re.compile(r"(?<=\w)\s*[(\[](.*)[)\]]\s*$")
_OF_SONGS = (*schema.SONG_NAMES, "track_number", "disc_number", "audio")
_FACTS = ("listener", *schema.TAG_NAMES)


def plain(header: str) -> str:
    """A header without its case, spacing and punctuation, or a scale such as "(1-5)"."""
    text = unicodedata.normalize("NFKC", header).casefold().replace("#", "no")
    return "".join(filter(str.isalnum, _NOTE.sub("", text) if scale_of(text) else text))


def scale_of(header: str) -> Scale | None:
    note = _NOTE.search(header[-100:])
    return scale_in(note[1]) if note else None


# Each spelling's meaning and rank, where our own name comes first.
_MEANINGS = {
    plain(theirs): (ours, rank)
    for ours in (*OURS, *VAGUE)
    for rank, theirs in enumerate([ours, *SYNONYMS.get(ours, [])])
}
_IN_EXPORTS = {plain(name) for export in EXPORTS for name in export.signature}


def familiarity(cells: Sequence[str], options: Options) -> int:
    """How many different names of columns that we know are among the cells."""
    names = {plain(cell) for cell in cells if len(cell) < 200}
    mapped = {plain(theirs) for _, theirs in options.renamings}
    return sum(name in _MEANINGS or name in _IN_EXPORTS or name in mapped for name in names)


def describes(given: Sequence[str], header: Sequence[str]) -> bool:
    """Whether `--columns` seems meant for a file with this header, and not for another file."""
    ours, theirs = (
        [_MEANINGS.get(plain(name), [""])[0] for name in row] for row in (given, header)
    )
    return len(ours) == len(theirs) and any(a and a == b for a, b in zip(ours, theirs, strict=True))


def our_name(typed: str) -> str:
    """The column that a person means in `--column` or `--columns`."""
    if meaning := _MEANINGS.get(plain(typed)):
        return meaning[0]
    close = difflib.get_close_matches(typed.lower(), OURS, 1)
    advice = f"Did you mean {close[0]}?" if close else f"It has {', '.join(OURS)}."
    raise JobError(f"Segue has no column “{typed}”. {advice}")


def chosen_places(header: Sequence[str], options: Options) -> Places:
    """The columns that `--column` names."""
    places: Places = {}
    for ours, theirs in options.renamings:
        for place in (place for place, name in enumerate(header) if plain(name) == plain(theirs)):
            places.setdefault(our_name(ours), []).append(place)
    return places


def map_columns(header: Sequence[str], options: Options) -> Places:
    chosen = chosen_places(header, options)
    taken = {place for places in chosen.values() for place in places}
    ignored = set(map(plain, options.ignore))
    ranked: dict[str, list[tuple[int, int]]] = {}
    for place, name in enumerate(map(plain, header)):
        if place not in taken and name not in ignored and (meaning := _meaning(name)):
            ranked.setdefault(meaning[0], []).append((meaning[1], place))
    places = {
        ours: _best(ours, found, header) for ours, found in ranked.items() if ours not in chosen
    }
    places |= chosen
    _read_in_context(places, [plain(name) for name in header], chosen)
    _settle_vague(places, header)
    _check(places, header)
    return places


def _meaning(name: str) -> tuple[str, int] | None:
    numbered = _MEANINGS.get(name.rstrip("0123456789"), ("", 0))[0]  # As in tag1, tag2, tag3.
    if name not in _MEANINGS and numbered in ("tag", *schema.TAG_LISTS):
        return "tags" if numbered == "tag" else numbered, 0
    return _MEANINGS.get(name)


def _best(ours: str, found: list[tuple[int, int]], header: Sequence[str]) -> list[int]:
    best = [place for rank, place in found if rank == min(found)[0] or ours in schema.TAG_LISTS]
    if len(best) > 1 and ours not in ("tag", *schema.TAG_LISTS):
        raise UnreadableError(f"has two columns called “{header[best[0]]}”. Rename or remove one.")
    return best


def _read_in_context(places: Places, names: list[str], chosen: Places) -> None:
    """Correct the names that mean something else beside certain others."""

    def has(*columns: str) -> bool:
        return not places.keys().isdisjoint(columns)

    def move(source: str, target: str) -> None:
        if source not in chosen and source in places:
            moved = places.pop(source)
            places.setdefault(target, moved)

    if "track" in names and not has("track_number"):
        track = [names.index("track")]
        if places.get("song") != track and has("song") and track not in places.values():
            places["track_number"] = track
        elif places.get("song") == track and has("title") and "song" not in chosen:
            move("song", "track_number")
    if len(places.get("tag", ())) > 1:
        places.setdefault("tags", []).extend(places.pop("tag"))
    if has("listener") and not has(*schema.TAG_NAMES, *schema.TAG_LISTS):
        move("count", "plays")
    if has("listener") and {"day", "month"} <= set(names) and "year" not in chosen:
        places.pop("year", None)  # It is the year of the rating or the vote.
    if (
        has("rating")
        and names[places["rating"][0]] == "score"
        and has("tag")
        and not has("listener")
    ):
        move("rating", "weight")
    events = has("listener") and not has("rating", "plays", *schema.TAG_NAMES)
    if events:
        move("date" if has("date") else "time", "played_at")
    if has("plays", *schema.TAG_NAMES) and not has("rating") and "played_at" not in chosen:
        places.pop("played_at", None)


def _settle_vague(places: Places, header: Sequence[str]) -> None:
    vague = {name: places.pop(name) for name in VAGUE if name in places}

    def has(*columns: str) -> bool:
        return not places.keys().isdisjoint(columns)

    title = vague.get("title") or (None if has("listener", "tag_id") else vague.get("name"))
    if title and not has("song"):
        if has(*_OF_SONGS, "album") or (has("album_id") and "id" in vague):
            places["song"] = title
        elif has(*schema.ALBUM_NAMES):
            places["album"] = title
        elif has("artist_id") and not has("artist") and "title" not in vague:
            places["artist"] = title
        elif has("duration", "duration_ms"):
            places["song"] = title
        else:
            name = header[title[0]]
            raise UnreadableError(
                f"does not say whether “{name}” names songs or albums. Add --column "
                f"song={_typed(name)} or --column album={_typed(name)}."
            )
    if has("tag_id") and not has("tag", *schema.ITEM_NAMES) and "name" in vague:
        places["tag"] = vague["name"]
    kind = "song" if has(*schema.SONG_NAMES) else "album" if has(*schema.ALBUM_NAMES) else ""
    # Where a row is one tag or rating, a bare "id" is more likely the row's than the item's.
    own_id = (
        vague.get("item_id") or vague.get("item") or (None if has(*_FACTS) else vague.get("id"))
    )
    for suffix, found in (("id", own_id), ("mbid", vague.get("mbid"))):
        if kind and found:
            places.setdefault(f"{kind}_{suffix}", found)
    if not kind and has("tag") and "id" in vague and not has("listener", "weight", "count"):
        places.setdefault("tag_id", vague["id"])


def _check(places: Places, header: Sequence[str]) -> None:
    def has(*columns: str) -> bool:
        return not places.keys().isdisjoint(columns)

    lists_others = has(*schema.TAG_NAMES) != has(*schema.ARTIST_NAMES)
    about_items = has("listener", "rating", "plays", "weight", "count", *schema.TAG_LISTS)
    if not has(*schema.ITEM_NAMES) and (about_items or not lists_others):
        raise UnreadableError(
            f"has no column that names an album or a song, among {', '.join(header)[:300]}. "
            "Say which it is, as in --column song_id=THEIRS or --column album=THEIRS."
        )
    for name in ("weight", "count"):
        if has(name) and not has(*schema.TAG_NAMES, *schema.TAG_LISTS):
            theirs = _typed(header[places[name][0]])
            raise UnreadableError(
                f"has “{theirs}” but no tags. Say what it holds, as in --column plays={theirs} or "
                f"--column rating={theirs}, or name the tags with --column tag=THEIRS."
            )


def _typed(name: str) -> str:
    """A header as it can be typed in a command."""
    return name if name.isidentifier() else plain(name)
