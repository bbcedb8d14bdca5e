"""The two studies of Slaney and White, "Similarity Based on Rating Data" (ISMIR 2007)."""

from collections.abc import Callable
from typing import Any

from django.db import transaction

from catalog.models.jobs import JobError
from listening.models import PlaylistTest, Study
from listening.preparing.states import prepare_now
from similarity.models import Method

PAPER_METHODS = ("song-ratings", "song-content")
PAPER_TEST = {
    "title": "Which playlist is most like the song?",
    "with_random": True,
    "list_length": 10,
    "same_artist": True,
    "varied": False,
    "curated": False,
    "pool_size": 1000,
    "query_count": 18,
    "participants_wanted": 18,
    "trial_count": 1,
}
PAPER_SURVEY = {"title": "Rate ten songs drawn at random", "trial_count": 10}


@transaction.atomic
def draft_paper_test(**changes: Any) -> Study:
    """The blind test of ratings, content and chance. `changes` are fields of a Study."""
    methods = Method.objects.in_bulk(PAPER_METHODS, field_name="slug")
    if missing := [slug for slug in PAPER_METHODS if slug not in methods]:
        raise JobError(f"The paper's test needs the method {missing[0]}, which has been removed.")
    study = PlaylistTest.objects.create(**PAPER_TEST | changes)
    study.methods.set(methods.values())
    return study


def open_paper_test(watcher: Callable[[float, str], None] | None = None, **changes: Any) -> Study:
    """Draft, prepare and open it in this process. Raises JobError if the catalogue falls short."""
    study = draft_paper_test(**changes)
    prepare_now(study, opens=True, watcher=watcher)
    return study
