"""Long lists, a page at a time. Nothing is counted, which is what keeps huge tables quick."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest

Row = TypeVar("Row", bound=Model)
_NUMBER = forms.IntegerField(min_value=1, max_value=10**7, required=False)


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    number: int
    previous: str  # A link, or nothing at that end.
    next: str

    @classmethod
    def of(
        cls,
        request: HttpRequest,
        rows: QuerySet[Row] | list[Row],
        size: int,
        parameter: str = "page",
    ) -> "Page[Row]":
        try:
            number = _NUMBER.clean(request.GET.get(parameter)) or 1
        except ValidationError as error:
            raise Http404 from error
        found = list(rows[(number - 1) * size : number * size + 1])
        if number > 1 and not found:
            raise Http404

        def link(to: int) -> str:
            query = request.GET.copy()
            query[parameter] = str(to)
            return f"?{query.urlencode()}"

        previous = link(number - 1) if number > 1 else ""
        return cls(found[:size], number, previous, link(number + 1) if found[size:] else "")
