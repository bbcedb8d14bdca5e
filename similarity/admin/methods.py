"""Methods in the admin."""

from django.contrib import admin

from catalog.admin.base import QuickAdmin
from similarity.models import Method


@admin.register(Method)
class MethodAdmin(QuickAdmin):
    search_fields = ["name", "slug"]
