"""Signing up, signing in and changing a password."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from catalog.addresses import client_address
from segue.pages.refusals import bad_request

SIGNUPS_PER_HOUR = 20
"""From one address. It lets a class sign up together, and stops a script from outvoting all."""


@login_not_required
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.SEGUE_OPEN_SIGNUP:
        raise Http404
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "registration/signup.html", {"form": form})
    counter = f"signups-{client_address(request)}"
    made = cache.get(counter, 0)
    if made >= SIGNUPS_PER_HOUR:
        problem = "Too many accounts were made from your address. Try again in an hour."
        return bad_request(request, [problem], status=429)
    cache.set(counter, made + 1, timeout=3600)
    login(request, form.save(), "django.contrib.auth.backends.ModelBackend")
    return redirect(settings.LOGIN_REDIRECT_URL)


class SignIn(LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        # Django's view calls the site by its host.
        return super().get_context_data(**kwargs) | {"site_name": settings.SEGUE_SITE_NAME}


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "registration/password.html"
    success_url = "/ratings/"
    success_message = "Your password is changed."
