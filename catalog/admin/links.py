"""Links between admin pages."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django.contrib.admin.utils import quote
from django.db.models import Model
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString, mark_safe

from catalog.models import Item

NOTHING = mark_safe("–")


def admin_url(row: Model) -> str:
    """A row's own page. An item's is that of the album or song that it is."""
    name = row.kind if isinstance(row, Item) else row._meta.model_name
    return reverse(f"admin:{row._meta.app_label}_{name}_change", args=[quote(row.pk)])


def list_url(model: type[Model], **filters: object) -> str:
    url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return f"{url}?{urlencode(filters)}" if filters else url


def link(row: Model | None) -> SafeString:
    return format_html('<a href="{}">{}</a>', admin_url(row), row) if row else NOTHING


def list_link(text: str, model: type[Model], **filters: object) -> SafeString:
    return format_html('<a href="{}">{}</a>', list_url(model, **filters), text)


def joined(parts: Iterable[object]) -> SafeString:
    return format_html_join(" · ", "{}", ((part,) for part in parts)) or NOTHING


def back(request: HttpRequest) -> HttpResponseRedirect:
    """Return to the admin page on which a button was pressed."""
    referer = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(referer, request.get_host())
    return HttpResponseRedirect(referer if ours else reverse("admin:index"))
