"""The work of an evaluation. It reads the catalogue, and writes only its own row."""

from collections.abc import Callable

from catalog.models import Input, Kind
from catalog.models.jobs import JobError
from similarity.evaluation import figures
from similarity.evaluation.comparing import compare
from similarity.evaluation.results import Findings
from similarity.models import Method
from similarity.models.evaluations import Evaluation
from similarity.snapshots import take_snapshot

COMPARING = 0.8
"""About how much of a level's time goes on comparing, and not on the figures."""


def evaluate(evaluation: Evaluation) -> None:
    methods = list(evaluation.methods.all() or Method.objects.scheduled())
    levels = [level for level in Kind.values if any(each.level == level for each in methods)]

    def stage(number: int, start: float, stop: float) -> Callable[[float, str], None]:
        return lambda done, step: evaluation.report(
            (number + start + done * (stop - start)) / len(levels), step
        )

    findings = {}
    for number, level in enumerate(levels):
        watcher, most = stage(number, 0, COMPARING), evaluation.most_items
        watcher(0, f"Reading the {level}s")
        snapshot = take_snapshot(level, (Input.TAGS, Input.RATINGS, Input.AUDIO))
        if len(snapshot) < 2 or snapshot.is_bare:
            continue
        ours = [method for method in methods if method.level == level]
        rated = figures.narrowed(snapshot, evaluation.tag_id, evaluation.most_rated)
        findings[level] = Findings(
            comparison=compare(snapshot, ours, most, evaluation.split, watcher),
            figures=figures.draw(rated, level, most, stage(number, COMPARING, 1)),
        )
    if not findings:
        kinds = " or ".join(f"{level}s" for level in levels) or "items"
        raise JobError(
            f"There is nothing to evaluate. It takes {kinds} with tags, ratings or audio."
        )
    evaluation.update_claimed(findings=findings)
