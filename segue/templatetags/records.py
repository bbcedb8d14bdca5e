"""Template filters for albums and songs."""

import re

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from catalog.models import Item
from segue.pages.sleeves import Sleeve

register = template.Library()

_CREATIVE_COMMONS = re.compile(
    r"https?://(?:www\.)?creativecommons\.org/licenses/([a-z-]+)/([\d.]+)", re.IGNORECASE
)


@register.filter
def shown_album(item: Item) -> Item | None:
    """A song's album, unless that is hidden."""
    album = item.album if item.album_id else None
    return None if album is None or album.hidden else album


@register.filter
def cover(item: Item) -> SafeString:
    """The item's cover, or its album's, or a generated one, which also replaces a broken one."""
    album = shown_album(item) or item
    sleeve = Sleeve.of(album.key)
    picture = _picture(item) or (_picture(album) if album is not item else "")
    # A song's artist need not be its album's, whose artist is not loaded.
    artist = item.artist if item.artist_id == album.artist_id else None
    classes = f"{sleeve.lettering} pictured" if picture else sleeve.lettering
    generated = f"/sleeves/{sleeve.seed}.svg"
    return format_html(
        f'<span class="cover {classes}" data-title="{{}}" data-artist="{{}}" aria-hidden="true">'
        f'<img src="{{}}" data-sleeve="{generated}" alt="" loading="lazy"></span>',
        album.title,
        artist or "",
        picture or generated,
    )


def _picture(item: Item) -> str:
    if name := item.cover.name:
        return f"/covers/{item.pk}/?v={Sleeve.of(name).seed}"
    return web_address(item.cover_url)


@register.filter
def web_address(text: str) -> str:
    """The text if a link to it is safe, and nothing for such as "javascript:…"."""
    return text if text.lower().startswith(("http://", "https://")) else ""


@register.filter
def licence_name(licence: str) -> str:
    """A Creative Commons address as its short name, such as "CC BY-SA 4.0"."""
    known = _CREATIVE_COMMONS.match(licence)
    return f"CC {known[1].upper()} {known[2]}" if known else licence


@register.filter
def clock(seconds: float | None) -> str:
    if not seconds:
        return ""
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


@register.filter
def signed(score: float) -> SafeString:
    """A score, or a part of one, marked as a gain or a cost."""
    if round(score, 2) == 0:
        return format_html('<span class="muted">{}</span>', "0.00")
    effect, sign = ("gain", "+") if score > 0 else ("cost", "−")
    return format_html('<span class="{}">{}{}</span>', effect, sign, f"{abs(score):.2f}")
