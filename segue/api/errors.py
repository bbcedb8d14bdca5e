"""Answering in JSON, whatever went wrong with a request."""

from collections.abc import Collection, Iterable
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, status, views
from rest_framework.response import Response

from similarity.lists import ReplacedRunError

MOST_NAMED = 20


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes"
        detail = f"The body is over {limit}. Send it in smaller batches."
        return Response({"detail": detail}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
    if isinstance(error, TooManyFieldsSent):
        error = exceptions.ParseError("The address has too many parameters.")
    if isinstance(error, ReplacedRunError):
        return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
    return views.exception_handler(error, context)


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    """A misspelt name is refused, since passing over it would give a plausible wrong answer."""
    if unknown := [name for name in names if name not in known]:
        message = f"Unknown here. Choose from: {', '.join(known)}." if known else "Unknown here."
        # JSON can spell half a surrogate pair, which UTF-8 cannot.
        printable = (name[:100].encode(errors="replace").decode() for name in unknown[:MOST_NAMED])
        raise exceptions.ValidationError({name: [message] for name in printable})


@csrf_exempt
@login_not_required
def no_such_address(request: HttpRequest) -> HttpResponse:
    if not request.path.endswith("/"):
        # After Django's own 301, a client would repeat a POST as a GET and take it for done.
        address = request.get_full_path(force_append_slash=True)
        return HttpResponsePermanentRedirect(address, preserve_request=True)
    return JsonResponse({"detail": "There is no such address. See /api/v1/docs/."}, status=404)
