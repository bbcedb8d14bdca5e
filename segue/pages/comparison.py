"""Two items' tags side by side, with each tag's part of the score in both directions."""

from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from catalog.models import Item, Kind, Tag
from catalog.tagging import weights_of
from segue.pages.finding import visible_item
from similarity.engine.formulas import tag_score_parts
from similarity.engine.parameters import Parameters, TagParameters
from similarity.lists import placed_methods
from similarity.models import Place


class Line(NamedTuple):
    tag: Tag
    first: float  # The tag's weight on each item, 0 where it is absent.
    second: float
    forward: float  # Its part of the second item's score, with the first as the source.
    backward: float


def compare(request: HttpRequest, first: int, second: int) -> HttpResponse:
    one, other = visible_item(first), visible_item(second)
    if one.kind != other.kind:
        raise Http404
    if (one.pk, other.pk) != (first, second):
        return redirect("compare", one.pk, other.pk)
    parameters = _parameters(one)
    lines = _lines(one, other, parameters)
    context = {
        "first": one,
        "second": other,
        "pair": [one, other],
        "groups": [
            ("On both", [line for line in lines if line.first and line.second]),
            (f"Only on {one}", [line for line in lines if not line.second]),
            (f"Only on {other}", [line for line in lines if not line.first]),
        ],
        "has_tags": bool(lines),
        "forward": sum(line.forward for line in lines),
        "backward": sum(line.backward for line in lines),
        "parameters": parameters if isinstance(parameters, TagParameters) else None,
    }
    return render(request, "pages/compare.html", context)


def _parameters(item: Item) -> Parameters:
    """Those behind the item's list where the tag score makes it, and otherwise the defaults."""
    place = Place.SIMILAR_ALBUMS if item.kind == Kind.ALBUM else Place.SIMILAR_SONGS
    run = placed_methods()[place].current
    if run and run.engine.follows_edits:
        return run.engine.parameters(**run.recipe["params"])
    return TagParameters()


def _lines(one: Item, other: Item, parameters: Parameters) -> list[Line]:
    weights = weights_of([one.pk, other.pk])
    tags = list(Tag.objects.filter(pk__in=[*weights[one.pk], *weights[other.pk]]))
    x, y = ([weights[item.pk].get(tag.pk, 0.0) for tag in tags] for item in (one, other))
    parts = tag_score_parts(x, y, parameters).tolist(), tag_score_parts(y, x, parameters).tolist()
    lines = map(Line, tags, x, y, *parts)
    return sorted(lines, key=lambda line: (-line.first - line.second, line.tag.name))
