"""The address that monitoring asks."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from similarity.schedule import overdue_methods, worker_is_alive


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        problems = [f"The lists of {m.slug} are stale." for m in overdue_methods(timezone.now())]
        if not worker_is_alive():
            problems.append("The worker or the scheduler is not running.")
    except Error:
        problems = ["The database does not answer."]
    answer = {"healthy": not problems, "problems": problems}
    return JsonResponse(answer, status=503 if problems else 200)
