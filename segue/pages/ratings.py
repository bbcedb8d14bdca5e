"""Stars. One to five of them are the ratings 0, 25, 50, 75 and 100."""

from typing import cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from catalog.models import Item, Rating
from catalog.rating import listener_of, rate
from segue.pages.finding import visible_item
from segue.pages.paging import Page
from segue.pages.refusals import bad_request

PER_STAR = 25
VALUES = {str(stars): (stars - 1) * PER_STAR for stars in range(1, 6)} | {"remove": None}
RATINGS_PER_PAGE = 50


def stars_given(request: HttpRequest, item: Item) -> int:
    """The visitor's own rating of an item, or 0."""
    if not request.user.is_authenticated:
        return 0
    own = Rating.objects.filter(item=item, listener__user=request.user)
    return _stars(own.values_list("value", flat=True).first())


@require_POST
def rate_item(request: HttpRequest, pk: int) -> HttpResponse:
    item, from_htmx = visible_item(pk), "HX-Request" in request.headers
    if not isinstance(request.user, User):
        to_login = redirect_to_login(item.get_absolute_url())
        return HttpResponseClientRedirect(to_login.url) if from_htmx else to_login
    choice = request.POST.get("stars", "")
    if choice not in VALUES:
        return bad_request(request, ["stars: Give 1, 2, 3, 4, 5 or “remove”."])
    rate(listener_of(request.user), item, VALUES[choice])
    if from_htmx:
        context = {"item": item, "stars": _stars(VALUES[choice])}
        return render(request, "pages/parts/stars.html", context)
    return redirect(item)


@login_required
def own_ratings(request: HttpRequest) -> HttpResponse:
    rows = Rating.objects.filter(
        listener__user=cast(User, request.user), value__isnull=False, item__hidden=False
    ).select_related("item__artist", "item__album")
    page = Page.of(request, rows.order_by("-pk"), RATINGS_PER_PAGE)
    rated = [(rating.item, _stars(rating.value)) for rating in page.rows]
    return render(request, "pages/ratings.html", {"page": page, "rated": rated})


def _stars(value: float | None) -> int:
    return 0 if value is None else round(value / PER_STAR) + 1
