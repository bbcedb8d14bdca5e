"""Search as you type, and the page of results."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from catalog.search import LONGEST_QUERY, search
from segue.pages.media import playable_ids

SUGGESTED = 4
LISTED = 24


def suggestions(request: HttpRequest) -> HttpResponse:
    query = typed_query(request)
    context = {"search_query": query, "found": search(query, SUGGESTED)}
    return render(request, "pages/parts/suggestions.html", context)


def results(request: HttpRequest) -> HttpResponse:
    query = typed_query(request)
    found = search(query, LISTED)
    context = {
        "search_query": query,
        "found": found,
        "is_cut": LISTED in (len(found.albums), len(found.songs), len(found.artists)),
        "playable": playable_ids(request, found.songs),
    }
    return render(request, "pages/search.html", context)


def typed_query(request: HttpRequest) -> str:
    return request.GET.get("q", "")[:LONGEST_QUERY].strip()
