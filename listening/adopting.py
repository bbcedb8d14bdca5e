"""Putting a study's winner on the site."""

from catalog.models.jobs import JobError
from listening.models import Arm
from similarity.models import Place, Placement
from similarity.runs import request_run


def places_for(arm: Arm) -> list[Place]:
    return [place for place in Place if arm.method and place.level == arm.method.level]


def adopt(winner: Arm, place: str) -> None:
    """Raises JobError unless the site would then show what was tested."""
    method = winner.method
    if method is None or place not in places_for(winner):
        raise JobError(f"{winner} is not a method that can fill that place.")
    if method.recipe != winner.origin["recipe"]:
        raise JobError(f"{method} has been changed since it was tested, so it was not put on.")
    if method.current is None or method.current.recipe != method.recipe:
        request_run(method)
        raise JobError(f"The lists of {method} are being computed. Try again when they are done.")
    Placement.objects.update_or_create(place=place, defaults={"method": method})
