"""The setting that makes the whole site private."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase


class PrivateSiteMiddleware(LoginRequiredMiddleware):
    """While the site is private, ask for a login on every view not marked `login_not_required`."""

    def process_view(
        self, request: HttpRequest, view_func: Callable[..., Any], view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        if settings.SEGUE_PRIVATE:
            return super().process_view(request, view_func, view_args, view_kwargs)
        return None
