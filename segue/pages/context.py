"""What every template knows."""

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, object]:
    return {
        "site_name": settings.SEGUE_SITE_NAME,
        "is_demo": settings.SEGUE_DEMO,
        "open_signup": settings.SEGUE_OPEN_SIGNUP,
        "section": request.path.split("/")[1],
        "may_browse": lambda: not settings.SEGUE_PRIVATE or request.user.is_authenticated,
    }
