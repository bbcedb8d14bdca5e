"""Ratings given by hand, on the site or in the admin."""

from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction

from catalog.models import Input, Item, Listener, Rating, Revision


def listener_of(user: User) -> Listener:
    """An account's listener. Its id is random, so no choice of name takes over another's."""
    defaults = {"external_id": f"account-{uuid4()}"}
    return Listener.objects.get_or_create(user=user, defaults=defaults)[0]


@transaction.atomic
def rate(listener: Listener, item: Item, value: float | None) -> None:
    """Set a rating from 0 to 100, or remove it with None. No import undoes either."""
    if value is not None and not 0 <= value <= 100:
        raise ValueError(f"A rating runs from 0 to 100, and {value} does not.")
    changes = {"value": value, "edited": True}
    Rating.objects.update_or_create(item=item, listener=listener, defaults=changes)
    Revision.bump(Input.RATINGS)
