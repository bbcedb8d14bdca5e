"""Every counted ballot as a row that stands alone: what was shown, heard, answered and set."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from catalog.spreadsheets import Writable, write_csv
from listening.models import Ballot, Hearing, Study
from listening.models.trials import LETTERS

SETTINGS = (
    *("title", "design", "level", "list_length", "same_artist", "varied", "curated", "pool_size"),
    *("participants_wanted", "trial_count", "attention_trials", "titles_shown", "seconds_to_hear"),
    "seed",
)


def settings_of(study: Study) -> dict[str, Any]:
    settings: dict[str, Any] = {name: getattr(study, name) for name in SETTINGS} | study.record
    return settings | {"opened_at": study.opened_at and study.opened_at.isoformat()}


def write_ballots(study: Study, out: Writable) -> None:
    arms = list(study.arms.all())
    header = ["participant", "likes_the_music", "finished", "planned", "trial", "cast_at"]
    header += ["query", "query_title", "query_artist", "query_seconds"]
    header += ["stars"] if study.is_survey else ["attention", "passed_attention", "most", "least"]
    for letter in LETTERS[: len(arms)].lower():
        header += [f"{letter}_method", f"{letter}_items", f"{letter}_seconds"]
    constant = [_json(settings_of(study)), _json({arm.slug: arm.origin for arm in arms})]
    rows = ([*row, *constant] for row in _rows(study, [arm.slug for arm in arms]))
    write_csv(out, [*header, "settings", "methods"], rows)


def _rows(study: Study, slugs: list[str]) -> Iterator[list[Any]]:
    counted = {"trial__participant__study": study, "trial__participant__rehearsal": False}
    stimuli, queries = study.stimuli.in_bulk(), study.queries.in_bulk()
    heard: dict[int, dict[str, float]] = defaultdict(dict)
    hearings = Hearing.objects.filter(**counted).values_list("trial", "slot", "seconds")
    for pk, slot, seconds in hearings:
        heard[pk][slot] = seconds
    ballots = Ballot.objects.filter(**counted)
    checks = ballots.filter(trial__query__attention=True)
    failed = set(checks.exclude(most=0).values_list("trial__participant", flat=True))
    in_order = ballots.select_related("trial__participant").order_by("trial")
    for ballot in in_order:
        trial, who = ballot.trial, ballot.trial.participant
        query, played = queries[trial.query_id], heard[trial.pk]
        named = stimuli[query.stimulus_id]
        planned = study.filled_at and who.finished_at and who.finished_at <= study.filled_at
        row = [who.pk, who.liking, int(bool(who.finished_at)), int(bool(planned)), trial.number]
        row += [ballot.cast_at.isoformat(timespec="seconds"), named.key, named.title, named.artist]
        row.append(played.get("query", 0))
        if ballot.most is None or ballot.least is None:
            yield [*row, ballot.stars]
            continue
        names = ["query", *["decoy"] * len(slugs)] if query.attention else slugs
        row += [int(query.attention), int(who.pk not in failed)]
        row += [names[ballot.most], names[ballot.least]]
        for letter, arm in zip(trial.letters, trial.order, strict=True):
            shown = [stimuli[pk].key for pk in query.lists[arm]]
            times = [played.get(f"{letter}{rank}", 0) for rank in range(1, len(shown) + 1)]
            row += [names[arm], _json(shown), _json(times)]
        yield row


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
