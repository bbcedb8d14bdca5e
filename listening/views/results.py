"""Results, which are for editors until the study closes. Ballots are always for editors only."""

from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from catalog.models.jobs import JobError
from listening.adopting import adopt, places_for
from listening.exporting import write_ballots
from listening.models import Study
from listening.models.trials import STARS
from listening.views.access import is_editor, message_page, study_view
from similarity import charts
from similarity.models import Place, Placement

if TYPE_CHECKING:
    from listening.results import Table

PERCENT = "{:.0%}".format


@study_view("GET", "HEAD")
def results(request: HttpRequest, study: Study) -> HttpResponse:
    editor = is_editor(request, study)
    if not editor and study.state != Study.State.CLOSED:
        return message_page(request, study, "The results will be here once it has closed.", 403)
    context = {"study": study, "is_editor": editor}
    if study.is_survey:
        return render(request, "listening/results/survey.html", context | _survey(study))
    return render(request, "listening/results/playlists.html", context | _playlists(study))


@study_view("GET", "HEAD")
def ballots(request: HttpRequest, study: Study) -> HttpResponse:
    if not is_editor(request, study):
        raise PermissionDenied
    name = f"{slugify(study.title) or 'study'}-ballots.csv"
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    write_ballots(study, response)
    return response


@study_view("POST")
def adopt_winner(request: HttpRequest, study: Study) -> HttpResponse:
    from listening.results import Results

    if not (is_editor(request, study) and request.user.has_perm("similarity.change_placement")):
        raise PermissionDenied
    place = request.POST.get("place", "")
    try:
        if (winner := Results(study).outcome.winner) is None:
            raise JobError("This study has no winner.")
        adopt(winner, place)
        messages.success(request, f"{winner} now fills “{Place(place).label}” on the site.")
    except JobError as error:
        messages.error(request, str(error))
    return redirect("listening:results", study.code)


def _playlists(study: Study) -> dict[str, Any]:
    from listening.results import Results  # SciPy is slow to import.

    found, places = Results(study), []
    if winner := found.outcome.winner:
        filled = set(Placement.objects.filter(method=winner.method).values_list("place", flat=True))
        places = [(place, place in filled) for place in places_for(winner)]
    return {"results": found, "sections": list(map(_section, found.tables)), "places": places}


def _section(table: "Table") -> dict[str, Any]:
    if not table.ballots:
        return {"table": table}

    def chart(title: str, values: list[Any]) -> str:
        pairs = zip(table.arms, values, strict=True)
        bars = [charts.Bar(arm.name, *value)._replace(muted=not arm.origin) for arm, value in pairs]
        return charts.bars(title, bars, write=PERCENT, reference=1 / len(table.arms))

    rows, count = table.rows, table.ballots
    return {
        "table": table,
        "most": chart("Voted most similar", [[row.most.votes / count] for row in rows]),
        "least": chart("Voted least similar", [[row.least.votes / count] for row in rows]),
        "strength": chart("Plackett–Luce strength", table.strengths),
        "strengths": list(zip(table.arms, table.strengths, strict=True)),
    }


def _survey(study: Study) -> dict[str, Any]:
    from listening.surveys import SurveyResults

    found = SurveyResults(study)
    drawn, chosen, figures = found.drawn, found.chosen, []
    top = round(100 * max(drawn.shares + chosen.shares), 1)
    for title, each in {"Songs drawn at random": drawn, "Songs that people chose": chosen}.items():
        columns = [(str(n), round(100 * each.shares[n - 1], 1)) for n in STARS]
        chart = charts.histogram(title, columns, x_label="Stars", y_label="% of ratings", top=top)
        figures.append((title, each, chart))
    rows = zip(STARS, drawn.counts, drawn.shares, chosen.counts, chosen.shares, strict=True)
    return {"results": found, "figures": figures, "rows": list(rows)}
