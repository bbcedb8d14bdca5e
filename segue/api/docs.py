"""The API's front door: its index, its OpenAPI description and the page that shows it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from drf_spectacular.renderers import OpenApiJsonRenderer2
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

ENTRANCES = ["docs", "schema", "albums", "songs", "artists", "tags", "methods"]


@extend_schema(exclude=True)
class Index(APIView):
    def get(self, request: Request) -> Response:
        return Response(
            {name: request.build_absolute_uri(reverse(f"api:{name}")) for name in ENTRANCES}
        )


class Schema(SpectacularAPIView):
    renderer_classes = [OpenApiJsonRenderer2]


@require_safe
def docs_page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
