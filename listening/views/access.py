"""Who is asking. A study's link needs no account, even on a private site."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from listening.joining import RefusedError
from listening.models import Participant, Study

COOKIE_SECONDS = 365 * 86_400
View = Callable[..., HttpResponse]


def is_editor(request: HttpRequest, study: Study) -> bool:
    """Whether the user may see the study in the admin."""
    permissions = (f"listening.{verb}_{study.admin_name}" for verb in ("view", "change"))
    return request.user.is_staff and any(map(request.user.has_perm, permissions))


def study_view(*methods: str) -> Callable[[View], View]:
    """Give the view the study that the address names, and show its refusals as a page."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_study(request: HttpRequest, code: str, **arguments: Any) -> HttpResponse:
            study = get_object_or_404(Study, code=code)
            if study.state == Study.State.DRAFT and not is_editor(request, study):
                raise Http404("There is no such study.")
            try:
                return view(request, study, **arguments)
            except RefusedError as refusal:
                return message_page(request, study, str(refusal), refusal.status)

        return login_not_required(never_cache(require_http_methods(list(methods))(with_study)))

    return decorate


def message_page(request: HttpRequest, study: Study, text: str, status: int = 200) -> HttpResponse:
    context = {"study": study, "message": text}
    return render(request, "listening/message.html", context, status=status)


def participant_of(request: HttpRequest, study: Study) -> Participant | None:
    """An editor's try comes first, and leaves their real place as it was."""
    for rehearsal in (True, False):
        token = request.COOKIES.get(_cookie(rehearsal), "")
        allowed = token.isalnum() and (not rehearsal or is_editor(request, study))
        if allowed and (
            found := study.participants.filter(token=token, rehearsal=rehearsal).first()
        ):
            return found
    return None


def remember(request: HttpRequest, response: HttpResponse, participant: Participant) -> None:
    response.set_cookie(
        _cookie(participant.rehearsal),
        participant.token,
        max_age=COOKIE_SECONDS,
        path=participant.study.get_absolute_url(),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def forget(response: HttpResponse, participant: Participant) -> None:
    response.delete_cookie(_cookie(participant.rehearsal), participant.study.get_absolute_url())


def _cookie(rehearsal: bool) -> str:
    return "rehearsal" if rehearsal else "participant"
