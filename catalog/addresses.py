"""Whose request this is, for rate limits."""

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The visitor's address. Only the entries that our own proxies add are believed."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [*filter(None, map(str.strip, forwarded)), request.META.get("REMOTE_ADDR", "")]
    return str(hops[max(len(hops) - 1 - settings.SEGUE_PROXIES, 0)])
