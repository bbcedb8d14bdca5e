"""A participant's way in, back in, and out."""

from uuid import uuid4

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from catalog.addresses import client_address
from listening import joining
from listening.joining import RefusedError
from listening.models import Participant, Study
from listening.views.access import (
    forget,
    is_editor,
    message_page,
    participant_of,
    remember,
    study_view,
)
from listening.views.trials import trial_page


class ConsentForm(forms.Form):
    ticket = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
    liking = forms.ChoiceField(
        choices=Participant.Liking.choices,
        widget=forms.RadioSelect,
        error_messages={"required": "Please choose an answer."},
    )
    consent = forms.BooleanField(error_messages={"required": "To take part, you need to agree."})


@study_view("GET", "HEAD")
def study(request: HttpRequest, study: Study) -> HttpResponse:
    """Wherever the participant has got to."""
    participant = participant_of(request, study)
    if participant and participant.finished_at:
        return _thanks(request, participant)
    if study.state == Study.State.CLOSED or (study.filled_at and not participant):
        return render(request, "listening/over.html", {"study": study, "participant": participant})
    if participant and (trial := participant.next_trial()):
        return trial_page(request, trial)
    if study.state == Study.State.DRAFT:
        return redirect("listening:try", study.code)
    return _consent(request, study, ConsentForm(), rehearsal=False)


@study_view("POST")
def join(request: HttpRequest, study: Study) -> HttpResponse:
    participant = participant_of(request, study)
    return redirect(study) if participant else _join(request, study, rehearsal=False)


@study_view("GET", "HEAD", "POST")
def rehearse(request: HttpRequest, study: Study) -> HttpResponse:
    if not is_editor(request, study):
        raise Http404("Only editors can try a study.")
    joining.check_running(study, rehearsal=True)
    if request.method == "POST":
        return _join(request, study, rehearsal=True)
    return _consent(request, study, ConsentForm(), rehearsal=True)


@study_view("GET", "HEAD")
def resume(request: HttpRequest, study: Study, token: str) -> HttpResponse:
    """A participant's own link, for another device."""
    if (participant := study.participants.filter(token=token).first()) is None:
        raise RefusedError("This link belongs to no participant. They may have withdrawn.")
    response = redirect(study)
    remember(request, response, participant)
    return response


@study_view("GET", "HEAD", "POST")
def withdraw(request: HttpRequest, study: Study) -> HttpResponse:
    if (participant := participant_of(request, study)) is None:
        return redirect(study)
    if request.method != "POST":
        context = {"study": study, "participant": participant}
        return render(request, "listening/withdraw.html", context)
    joining.withdraw(participant)
    if participant.rehearsal:
        response: HttpResponse = redirect(study.get_admin_url())
    else:
        response = message_page(request, study, "You have withdrawn, and your answers are deleted.")
    forget(response, participant)
    return response


def _consent(
    request: HttpRequest, study: Study, form: ConsentForm, *, rehearsal: bool
) -> HttpResponse:
    context = {"study": study, "form": form, "rehearsal": rehearsal, "lists": study.arms.count()}
    context["is_editor"] = is_editor(request, study)
    return render(request, "listening/consent.html", context, status=400 if form.errors else 200)


def _join(request: HttpRequest, study: Study, *, rehearsal: bool) -> HttpResponse:
    form = ConsentForm(request.POST)
    if not form.is_valid():
        return _consent(request, study, form, rehearsal=rehearsal)
    ticket, liking = str(form.cleaned_data["ticket"]), form.cleaned_data["liking"]
    participant = joining.join(study, ticket, liking, client_address(request), rehearsal=rehearsal)
    response = redirect(study)
    remember(request, response, participant)
    return response


def _thanks(request: HttpRequest, participant: Participant) -> HttpResponse:
    """The credits are in alphabetical order, which tells nothing of the lists."""
    study = participant.study
    trials = participant.trials.select_related("query")
    shown = {slot.stimulus for trial in trials for slot in trial.slots()}
    credits = sorted(
        study.stimuli.filter(pk__in=shown),
        key=lambda stimulus: (stimulus.artist.casefold(), stimulus.title.casefold(), stimulus.key),
    )
    context = {"study": study, "participant": participant, "credits": credits}
    return render(request, "listening/thanks.html", context)
