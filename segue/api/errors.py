"""Answering in JSON, whatever went wrong with a request."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, status, views
from rest_framework.response import Response

from similarity.lists import ReplacedRunError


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


@csrf_exempt
@login_not_required
def no_such_address(request: HttpRequest) -> HttpResponse:
    if not request.path.endswith("/"):
        # After Django's own 301, a client would repeat a POST as a GET and take it for done.
        address = request.get_full_path(force_append_slash=True)
        return HttpResponsePermanentRedirect(address, preserve_request=True)
    return JsonResponse({"detail": "There is no such address. See /api/v1/docs/."}, status=404)
