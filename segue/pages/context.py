from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, object]:
    return {"site_name": settings.SEGUE_SITE_NAME, "is_demo": settings.SEGUE_DEMO}
