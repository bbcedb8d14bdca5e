"""Artists, albums and songs in the admin."""

from django.contrib import admin

from catalog.admin.writing import CatalogAdmin
from catalog.models import Album, Artist, Input, Item, Song, Tag


@admin.register(Album, Song, Item, Artist, Tag)
class SearchableAdmin(CatalogAdmin):
    inputs = (Input.ITEMS,)
    search_fields = ["search_key"]
    ordering = ["-pk"]
