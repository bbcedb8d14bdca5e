"""Pages of the catalogue."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.views import APIView

USUAL_SIZE, LARGEST_SIZE = 50, 500


class PageParameters(serializers.Serializer[Any]):
    page = serializers.IntegerField(min_value=1, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=LARGEST_SIZE, default=USUAL_SIZE)


class Pages(PageNumberPagination):
    page_size = USUAL_SIZE
    page_size_query_param = "page_size"
    page_size_query_description = f"{USUAL_SIZE} unless you say, and at most {LARGEST_SIZE}."
    invalid_page_message = "There is no page {page_number}."

    def paginate_queryset(
        self, queryset: QuerySet[Any], request: Request, view: APIView | None = None
    ) -> list[Any]:
        PageParameters().run_validation(request.query_params)
        # Sorting and skipping bare ids is many times quicker than doing so with joined rows.
        ids = super().paginate_queryset(queryset.values_list("pk", flat=True), request, view) or []
        rows = queryset.model._default_manager.all()
        rows.query.select_related = queryset.query.select_related
        by_id = rows.in_bulk(ids)
        return [by_id[pk] for pk in ids if pk in by_id]
