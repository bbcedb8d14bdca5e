"""The methods that every home starts with, and where they first appear on the site."""

from typing import Any

from similarity.models import Method, Place, Placement

METHODS = [
    # Slug, name, algorithm, and whether it is in the daily run.
    ("album-tags", "Albums by tags", "tags", True),
    ("album-tags-draft", "Albums by tags, draft formula", "tags-draft", False),
    ("album-ratings", "Albums by ratings", "ratings", True),
    ("album-blend", "Albums, blended", "blend", True),
    ("song-tags", "Songs by tags", "tags", True),
    ("song-ratings", "Songs by ratings", "ratings", True),
    ("song-content", "Songs by content", "content", True),
    ("song-sound", "Songs by sound", "sound", True),
    ("song-blend", "Songs, blended", "blend", True),
]
PLACES = {
    Place.SIMILAR_ALBUMS: "album-tags",
    Place.RELATED_ALBUMS: "album-blend",
    Place.SIMILAR_SONGS: "song-blend",
}


def add_builtin_methods(**_signal: Any) -> None:
    """Add what is missing, and leave what editors have changed."""
    for slug, name, algorithm, daily in METHODS:
        level = slug.partition("-")[0]
        defaults = {"name": name, "algorithm": algorithm, "level": level, "daily": daily}
        Method.objects.get_or_create(slug=slug, defaults=defaults)
    for place, slug in PLACES.items():
        method = Method.objects.get(slug=slug)
        Placement.objects.get_or_create(place=place, defaults={"method": method})
