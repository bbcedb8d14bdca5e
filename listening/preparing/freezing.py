"""The job that copies a plan out of the catalogue."""

from typing import Any

from django.db.models import Count, F, Sum
from django.db.models.functions import Floor
from django.utils import timezone

from catalog.bulk import batches
from catalog.models import Item, Rating, TagWeight
from catalog.models.jobs import JobError
from listening.models import Arm, Preparation, Query, Stimulus, Study
from listening.models.trials import STARS
from listening.preparing.clips import Copies
from listening.preparing.planning import RANDOM, Plan, make_plan
from listening.preparing.pool import pool_items

MOST_PLANS = 5


def prepare(job: Preparation) -> None:
    study = job.study
    copies = Copies(job)
    for _ in range(MOST_PLANS):
        job.report(0, "Choosing the lists")
        try:
            plan = make_plan(study, copies.failures)
        except JobError as error:
            raise JobError("\n".join([str(error).strip(), *copies.complaints()])) from None
        if study.titles_shown or copies.make(plan.items):
            break
    else:
        raise JobError("\n".join([*copies.complaints(), "Scan the music again, then try again."]))
    copies.even_out()
    stimuli = _stimuli(study, plan, copies.names)
    study.record = _record(study, plan) | {"notes": plan.notes + copies.complaints()}
    with job.owned():
        _write(study, plan, stimuli)
        study.prepared_at = timezone.now()
        if job.opens:
            study.state, study.opened_at = Study.State.OPEN, study.prepared_at
        study.save(update_fields=["record", "prepared_at", "state", "opened_at"])
        job.finish()
    copies.sweep(keep={stimulus.clip for stimulus in stimuli.values()})


def _stimuli(study: Study, plan: Plan, clips: dict[int, str]) -> dict[int, Stimulus]:
    stimuli = {}
    for batch in batches(sorted(plan.items)):
        for item in Item.objects.filter(pk__in=batch).select_related("artist", "album"):
            album = item.album or item
            stimuli[item.pk] = Stimulus(
                study=study,
                key=item.key,
                title=item.title,
                artist=str(item.artist or ""),
                license=item.license or album.license,
                credit=item.credit or album.credit,
                url=item.url,
                clip=clips.get(item.pk, ""),
            )
    if len(stimuli) < len(plan.items):
        raise JobError("Something in the lists was deleted meanwhile. Try again.")
    return stimuli


def _write(study: Study, plan: Plan, stimuli: dict[int, Stimulus]) -> None:
    arms = [
        Arm(study=study, index=index, method=each, slug=each.slug, name=each.name, origin=origin)
        for index, (each, origin) in enumerate(zip(plan.methods, plan.origins, strict=True))
    ]
    if study.with_random and not study.is_survey:
        arms.append(Arm(study=study, index=len(arms), slug="random", name=RANDOM))
    Arm.objects.bulk_create(arms)
    Stimulus.objects.bulk_create(stimuli.values(), batch_size=1000)
    Query.objects.bulk_create(
        Query(
            study=study,
            stimulus=stimuli[query],
            lists=[[stimuli[pk].pk for pk in row] for row in lists],
            attention=attention,
        )
        for attention, shown in [(False, plan.lists.items()), (True, plan.attention)]
        for query, lists in shown
    )


def _record(study: Study, plan: Plan) -> dict[str, Any]:
    record: dict[str, Any] = {
        "pool_items": len(plan.pool),
        "pool_tag": str(study.pool_tag or ""),
        "queries": "chosen" if study.chosen_queries.exists() else "sampled",
        "liking_question": study.liking_question or _liking_question(study, plan),
    }
    return record | ({"chosen_stars": _chosen_stars(study)} if study.is_survey else {})


def _liking_question(study: Study, plan: Plan) -> str:
    if study.pool_tag:
        return f"Do you like {study.pool_tag} music?"
    weights = TagWeight.objects.counted().filter(item__in=list(plan.lists))
    heaviest = weights.values("tag__name").annotate(total=Sum("weight")).order_by("-total", "tag")
    kinds = ", ".join(row["tag__name"] for row in heaviest[:3])
    return f"Do you like this kind of music{f' ({kinds})' if kinds else ''}?"


def _chosen_stars(study: Study) -> list[int]:
    """The ratings that listeners chose to give in the pool, counted by the nearest star."""
    rated = Rating.objects.filter(item__in=pool_items(study).values("pk"), value__isnull=False)
    if len(rated.values("listener").distinct()[:2]) < 2:  # The results become public.
        return [0] * len(STARS)
    by_stars = rated.values_list(Floor(F("value") / 25 + 1.5)).annotate(Count("pk")).order_by()
    counts = dict(by_stars)
    return [counts.get(stars, 0) for stars in STARS]
