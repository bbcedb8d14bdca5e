"""A form with which two editors on one row do not overwrite each other."""

import json

from django import forms
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder


class CarefulForm(forms.ModelForm):  # type: ignore[type-arg]
    """Posts back the values that it first showed, as `seen`.

    A field that only someone else has changed since keeps their value. One that both changed is
    an error, once: the form then shows newer `seen` values, so saving again overwrites.
    """

    @property
    def seen(self) -> str:
        stored = {
            name: field.prepare_value(self[name].initial) for name, field in self.fields.items()
        }
        return json.dumps(stored, cls=DjangoJSONEncoder)

    def full_clean(self) -> None:
        clashes = self._merge() if self.is_bound and self.instance.pk else []
        super().full_clean()
        for name in clashes:
            self.add_error(name, clash(self._in_words(name)))

    def _merge(self) -> list[str]:
        """Take over what others have saved, and return the fields where that is not possible."""
        try:
            seen = dict(json.loads(self.data.get("seen", "")))
        except (TypeError, ValueError):
            return []
        data, clashes = self.data.copy(), []  # type: ignore[attr-defined]
        for name, stored in json.loads(self.seen).items():
            field, posted = self.fields[name], self[name].data
            if seen.get(name, stored) == stored or not field.has_changed(stored, posted):
                continue
            if field.has_changed(seen[name], posted):
                clashes.append(name)
            else:
                data[name] = "" if stored is None else str(stored)
        self.data = data
        return clashes

    def _in_words(self, name: str) -> str:
        value = getattr(self.instance._meta.model.objects.get(pk=self.instance.pk), name, None)
        value = self[name].initial if value is None else value
        return "nothing" if value in (None, "") else f"“{value}”"


def clash(value: str, what: str = "this") -> ValidationError:
    return ValidationError(
        f"While you were editing, someone else set {what} to {value}. "
        "Nothing was saved: save again to replace it with yours."
    )
