"""Adopting the bias that an evaluation found best."""

from django.db import transaction

from similarity.models import Method
from similarity.models.evaluations import Evaluation


@transaction.atomic
def adopt_bias(evaluation: Evaluation, level: str) -> Method | None:
    """Give it to the level's built-in rating method. None if there is no best bias, or no method.

    The method's lists change with its next run.
    """
    findings = evaluation.findings.get(level)
    bias = findings["figures"]["best_bias"] if findings else None
    methods = Method.objects.filter(slug=f"{level}-ratings", algorithm="ratings")
    method = methods.select_for_update(no_key=True).first()
    if bias is None or method is None:
        return None
    method.params |= {"bias": bias}
    method.save(update_fields=["params"])
    return method
