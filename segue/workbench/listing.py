"""The lists of albums and songs: covers, and enough of each one's tags to work from."""

from collections import defaultdict
from typing import Any

from django.contrib import admin
from django.utils.html import format_html, format_html_join

from catalog.admin.base import QuickAdmin
from catalog.models import Item, TagWeight
from segue.templatetags.records import cover

MOST_TAGS = 4


class ListingAdmin(QuickAdmin):
    def prepare_page(self, rows: list[Any]) -> None:
        weights = TagWeight.objects.counted().filter(item__in=[row.pk for row in rows])
        tags = defaultdict(list)
        for item, name in weights.order_by("-weight", "tag").values_list("item", "tag__name"):
            tags[item].append(name)
        for row in rows:
            row.tag_names = tags[row.pk]

    @admin.display(description="Title", ordering="name_key")
    def heading(self, item: Item) -> str:
        badge = format_html('<span class="badge">{}</span>', "Hidden") if item.hidden else ""
        return format_html('<span class="listed">{}{} {}</span>', cover(item), item.title, badge)

    @admin.display(description="Tags")
    def top_tags(self, item: Any) -> str:
        names, more = item.tag_names[:MOST_TAGS], len(item.tag_names) - MOST_TAGS
        chips = [*names, f"+{more}"] if more > 0 else names
        parts = format_html_join("", "<li>{}</li>", ((chip,) for chip in chips))
        return format_html('<ul class="chips">{}</ul>', parts)
