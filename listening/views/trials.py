"""A trial's page, its clips and its ballot. Nothing here may tell methods or songs apart."""

from itertools import groupby
from typing import NamedTuple

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from catalog.audio.serving import serve_clip
from listening import voting
from listening.joining import check_running
from listening.models import Stimulus, Study, Trial
from listening.models.trials import STARS, Slot
from listening.views.access import participant_of, study_view


class Button(NamedTuple):
    address: str
    seconds: float  # How long it has been played.
    named: Stimulus | None  # Only in a study that shows titles.


class PlayedForm(forms.Form):
    seconds = forms.FloatField(min_value=0)


def trial_page(request: HttpRequest, trial: Trial, problem: str = "") -> HttpResponse:
    study, slots = trial.participant.study, list(trial.slots())
    played = dict(trial.hearings.values_list("slot", "seconds"))
    names = study.stimuli.in_bulk([slot.stimulus for slot in slots]) if study.titles_shown else {}
    groups = {
        group: [
            Button(trial.address(slot.name), played.get(slot.name, 0), names.get(slot.stimulus))
            for slot in members
        ]
        for group, members in groupby(slots, lambda slot: slot.group)
    }
    context = {
        "study": study,
        "participant": trial.participant,
        "number": trial.number,
        "ballot": trial.address(),
        "query": trial.query.stimulus,
        "query_button": groups.pop("query")[0],
        "lists": groups,
        "stars": STARS,
        "problem": problem,
    }
    return render(request, "listening/trial.html", context, status=400 if problem else 200)


@study_view("GET", "HEAD", "POST")
def ballot(request: HttpRequest, study: Study, address: str) -> HttpResponse:
    participant = participant_of(request, study)
    trial = participant.next_trial() if participant else None
    if request.method != "POST" or not trial or trial.address() != address:
        return redirect(study)  # A second click, an old tab, or a reload.
    try:
        if study.is_survey:
            voting.rate(trial, request.POST.get("stars", ""))
        else:
            voting.vote(trial, request.POST.get("most", ""), request.POST.get("least", ""))
    except voting.InvalidBallotError as problem:
        return trial_page(request, trial, str(problem))
    return redirect(study)


@study_view("GET", "HEAD", "POST")
def clip(request: HttpRequest, study: Study, address: str) -> HttpResponse:
    """The audio of one button, or with POST the player's report of how long it has played."""
    trial, slot = _slot(request, study, address)
    if request.method == "POST":
        form = PlayedForm(request.POST)
        if not form.is_valid():
            return JsonResponse(form.errors, status=400)
        seconds = voting.note_played(trial, slot, form.cleaned_data["seconds"])
        return JsonResponse({"seconds": seconds})
    response = serve_clip(request, study.stimuli.get(pk=slot.stimulus).clip)
    del response["Cache-Control"]
    if request.method == "GET" and response.content:
        voting.note_sent(trial, slot)
    return response


def _slot(request: HttpRequest, study: Study, address: str) -> tuple[Trial, Slot]:
    """An address works only for its own participant, and only until they vote."""
    participant = participant_of(request, study)
    trial = participant.next_trial() if participant else None
    if not trial or not (slot := trial.slot_at(address)):
        raise Http404("There is no such clip.")
    check_running(study, trial.participant.rehearsal)
    return trial, slot
