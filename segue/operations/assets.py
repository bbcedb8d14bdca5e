"""Static files straight from the installed packages, compressed, and cached until they change."""

from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

TEXT_TYPES = ("text/", "application/json", "application/vnd.oai.openapi", "image/svg+xml")
FOREVER = "public, max-age=31536000, immutable"


class VersionedStorage(StaticFilesStorage):
    """Gives each file an address that changes with its contents."""

    def url(self, name: str | None) -> str:
        version = None if settings.DEBUG or not name else _version(name)
        return super().url(name) + (f"?v={version}" if version else "")


class DeliveryMiddleware(GZipMiddleware):
    """Compresses text, though never audio or a range, and lets browsers keep versioned files."""

    def process_request(self, request: HttpRequest) -> None:
        # Compression weakens an ETag, and WhiteNoise knows only the strong one.
        if tag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = tag.removeprefix("W/")

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.status_code != 200:
            return response
        name = request.path.removeprefix(settings.STATIC_URL)
        if name != request.path and request.GET.get("v", "") == _version(name):
            response["Cache-Control"] = FOREVER
        if request.method != "HEAD" and response.get("Content-Type", "").startswith(TEXT_TYPES):
            return super().process_response(request, response)
        return response


@lru_cache(maxsize=1000)
def _version(name: str) -> str | None:
    path = finders.find(name)
    if path and Path(path).is_file():
        return sha256(Path(path).read_bytes()).hexdigest()[:10]
    return None
