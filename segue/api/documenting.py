"""Describing the calls in OpenAPI."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.utils import (
    OpenApiResponse,
    PolymorphicProxySerializer,
    extend_schema,
    extend_schema_view,
)
from rest_framework import serializers as fields
from rest_framework.views import APIView

View = TypeVar("View", bound=type[APIView])
Shape = type[fields.Serializer[Any]]


class Refusal(fields.Serializer[Any]):
    detail = fields.CharField(required=False)


class Counts(fields.Serializer[Any]):
    added = fields.IntegerField()
    changed = fields.IntegerField()
    unchanged = fields.IntegerField()
    removed = fields.IntegerField()


class Written(fields.Serializer[Any]):
    dry_run = fields.BooleanField()
    counts = fields.DictField(child=Counts(), help_text="By subject: albums, ratings and so on.")
    ids = fields.ListField(
        child=fields.IntegerField(allow_null=True),
        help_text="The `id` of each row's song, or else its album. Null if it has none yet.",
    )


NO_TOKEN: Any = {}
TOKEN: Any = {"tokenAuth": []}
REFUSALS = {
    400: OpenApiResponse(Refusal, "Bad input. Each key names a field, or a row by its index."),
    401: OpenApiResponse(Refusal, "The token is wrong, or one is needed."),
    403: OpenApiResponse(Refusal, "You lack the permission."),
    404: OpenApiResponse(Refusal, "It does not exist, or is hidden."),
    429: OpenApiResponse(Refusal, "Too many calls without a token. See `Retry-After`."),
}


def documented(
    answer: fields.BaseSerializer[Any] | Shape, query: Shape | None, summary: str, section: str
) -> Callable[[View], View]:
    get = extend_schema(
        summary=summary,
        tags=[section],
        parameters=[query] if query else [],
        responses={200: answer, **REFUSALS},
        auth=[NO_TOKEN, TOKEN],
    )
    return extend_schema_view(get=get)


def documented_write(
    verb: str, row: Shape, query: Shape, summary: str, section: str
) -> Callable[[View], View]:
    one_or_many = PolymorphicProxySerializer(
        f"{row.__name__}s", [row(many=True), row], resource_type_field_name=None, many=False
    )
    too_large = OpenApiResponse(Refusal, "The body is too large.")

    def decorate(view: View) -> View:
        write = extend_schema(
            summary=summary,
            description=inspect.getdoc(view),  # Not that of a subclass, which is about reading.
            tags=[section],
            parameters=[query],
            request=one_or_many if verb == "post" else row,
            responses={200: Written, **REFUSALS, 413: too_large},
            auth=[TOKEN],
        )
        return extend_schema_view(**{verb: write})(view)

    return decorate
