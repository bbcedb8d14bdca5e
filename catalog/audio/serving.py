"""Answering a request with a stored clip."""

import re

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse

_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII | re.IGNORECASE)


def serve_clip(request: HttpRequest, name: str | None) -> HttpResponse:
    """The clip, or the range of it that was asked for. Raises Http404 if there is none.

    Blind tests serve these same clips, so no header gives a name, a date or a hash.
    """
    if not name or not default_storage.exists(name):
        raise Http404("There is no clip of this song.")
    with default_storage.open(name) as file:
        content: bytes = file.read()
    size, status = len(content), 200
    headers = {"Accept-Ranges": "bytes", "Cache-Control": "private, max-age=3600"}
    if (wanted := _range(request, size)) is not None:
        content, status = content[wanted.start : wanted.stop], 206 if wanted else 416
        span = f"{wanted[0]}-{wanted[-1]}" if wanted else "*"
        headers["Content-Range"] = f"bytes {span}/{size}"
    headers["Content-Length"] = str(len(content))
    return HttpResponse(content, content_type="audio/mpeg", status=status, headers=headers)


def _range(request: HttpRequest, size: int) -> range | None:
    """None for the whole clip, which is also the answer to several ranges or a malformed one."""
    match = _RANGE.fullmatch(request.headers.get("Range", "").strip())
    if not match or not any(match.groups()) or "If-Range" in request.headers:
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last or size) + 1, size))
