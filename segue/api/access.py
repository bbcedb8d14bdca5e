"""Who may read and write."""

from typing import Any

from django.conf import settings
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request


class MayRead(BasePermission):
    """DRF's views are exempt from the login middleware, so a private site is closed here."""

    def has_permission(self, request: Request, view: Any) -> bool:
        return not settings.SEGUE_PRIVATE or request.user.is_authenticated


class WritesNeedToken(BasePermission):
    message = "Writing needs a token. Send the header “Authorization: Token …”."

    def has_permission(self, request: Request, view: Any) -> bool:
        reads = request.method in SAFE_METHODS
        return reads or request.auth is not None or request.method not in view.allowed_methods
