"""Pins and blocks in the admin."""

from django.contrib import admin

from catalog.admin.links import link
from catalog.admin.writing import CarefulAdmin
from similarity.models import Override


@admin.register(Override)
class OverrideAdmin(CarefulAdmin):
    list_display = ["action", "its_target", "its_source", "its_place"]
    list_filter = ["action", "place"]
    list_select_related = ["source", "target"]
    search_fields = ["source__search_key", "target__search_key", "source__title", "target__title"]
    autocomplete_fields = ["source", "target"]

    @admin.display(description="What", ordering="target__name_key")
    def its_target(self, override: Override) -> str:
        return link(override.target)

    @admin.display(description="On the page of", ordering="source__name_key")
    def its_source(self, override: Override) -> str:
        return link(override.source)

    @admin.display(description="Place", ordering="place")
    def its_place(self, override: Override) -> str:
        return override.get_place_display() or "Every list"
