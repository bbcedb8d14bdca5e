"""Handing rows to the importer, as far as the token's user may."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django.db import transaction
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request

from catalog.importing.report import BadRowsError, Report
from segue.api.rows import Row

MOST_ROWS = 5000
MOST_BAD_ROWS = 100
MODELS = {
    # What a report counts, and whose permissions cover it. New tags and listeners need none.
    "artists": "artist",
    "albums": "album",
    "songs": "song",
    "tag weights": "tagweight",
    "ratings": "rating",
    "plays": "rating",
}


class Batch:
    """A request's rows: one object, or a list of them. Errors take the same shape."""

    def __init__(self, body: Any, row_type: type[Row]) -> None:
        self.is_list = isinstance(body, list)
        given = body if self.is_list else [body]
        if not 1 <= len(given) <= MOST_ROWS:
            raise ValidationError({"detail": f"Send from 1 to {MOST_ROWS:,} rows at a time."})
        self.rows: list[dict[str, Any]] = []
        self.errors: dict[int, dict[str, Any]] = defaultdict(dict)
        reader = row_type()
        for index, row in enumerate(given):
            try:
                if not isinstance(row, dict):
                    raise ValidationError({"non_field_errors": ["A row must be a JSON object."]})
                self.rows.append(reader.run_validation(row))
            except ValidationError as error:
                self.errors[index] = dict(error.detail)  # type: ignore[arg-type]
                if len(self.errors) == MOST_BAD_ROWS:
                    break
        self.raise_errors()

    def reject(self, index: int, field: str, message: str) -> None:
        if index in self.errors or len(self.errors) < MOST_BAD_ROWS:
            self.errors[index].setdefault(field, []).append(message)

    def raise_errors(self) -> None:
        if self.errors:
            by_index = {str(index): errors for index, errors in sorted(self.errors.items())}
            raise ValidationError(by_index if self.is_list else self.errors[0])


def write(request: Request, batch: Batch, *, dry_run: bool) -> dict[str, Any]:
    """Write all of the batch or none of it, and say what changed."""
    import polars as pl

    from catalog.importing.schema import TYPES
    from catalog.importing.writing import write_table

    names = dict.fromkeys(name for row in batch.rows for name in row)
    frame = pl.DataFrame(
        pl.Series(column, [row.get(name) for row in batch.rows], TYPES[column])
        for name in names
        for column in ["item_pk" if name == "id" else name]
    )
    try:
        with transaction.atomic():
            written = write_table(frame, dry_run=dry_run)
            _check_permissions(request, written.report)
    except BadRowsError as error:
        for problem in error.problems:
            field = "id" if problem.column == "item_pk" else problem.column or "non_field_errors"
            subject = "The row" if problem.value is None else f"“{problem.value}”"
            batch.reject(problem.line - 1, field, f"{subject} {problem.message}")
        batch.raise_errors()
        raise
    counts = written.report.ordered_counts()
    return {
        "dry_run": dry_run,
        "counts": {subject.replace(" ", "_"): asdict(numbers) for subject, numbers in counts},
        "ids": written.items.to_list(),
    }


def require_writer(request: Request, model: str) -> None:
    needed = [f"catalog.{action}_{model}" for action in ("add", "change")]
    if not any(map(request.user.has_perm, needed)):
        raise PermissionDenied(f"This needs the permission {' or '.join(needed)}.")


def _check_permissions(request: Request, report: Report) -> None:
    """A row can do more than its address suggests: a rating of an unknown song adds that song."""
    for subject, counts in report.ordered_counts():
        for action, count in (("add", counts.added), ("change", counts.changed + counts.removed)):
            permission = f"catalog.{action}_{MODELS.get(subject)}"
            if count and subject in MODELS and not request.user.has_perm(permission):
                raise PermissionDenied(
                    f"These rows would {action} {subject}, which needs the permission "
                    f"{permission}. Nothing was written."
                )
