"""What a delete would take with it, found by counting and not by loading rows."""

from dataclasses import dataclass, field
from typing import Any, Self

from django.db import models
from django.db.models.deletion import get_candidate_relations_to_delete

MOST_PROTECTED = 10


def counted(number: int, model: type[models.Model]) -> str:
    """Such as "1 album" or "2,000 albums"."""
    names = model._meta
    return f"{number:,} {names.verbose_name if number == 1 else names.verbose_name_plural}"


@dataclass
class Consequences:
    counts: dict[str, int] = field(default_factory=dict)  # By the plural name of each model.
    protected: list[str] = field(default_factory=list)  # Some of the rows that forbid it.

    @classmethod
    def of(cls, rows: models.QuerySet[Any]) -> Self:
        found = cls()
        found._follow(rows.order_by())
        return found

    def _follow(self, rows: models.QuerySet[Any]) -> None:
        if not (count := rows.count()):
            return
        name = str(rows.model._meta.verbose_name_plural)
        self.counts[name] = self.counts.get(name, 0) + count
        relations: Any = get_candidate_relations_to_delete(rows.model._meta)
        for relation in relations:
            model = relation.related_model
            children = model._base_manager.filter(**{f"{relation.field.name}__in": rows})
            if relation.on_delete is models.CASCADE:
                self._follow(children)
            elif relation.on_delete in (models.PROTECT, models.RESTRICT):
                kind = model._meta.verbose_name.capitalize()
                self.protected += [f"{kind}: {child}" for child in children[:MOST_PROTECTED]]
