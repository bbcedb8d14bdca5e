"""Answers to requests that cannot be met."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def bad_request(request: HttpRequest, problems: list[str], status: int = 400) -> HttpResponse:
    return render(request, "pages/refused.html", {"problems": problems}, status=status)
