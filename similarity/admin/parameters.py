"""A method's form, with a field for each parameter of each algorithm."""

from dataclasses import fields
from typing import Any

from django import forms

from catalog.admin.conflicts import CarefulForm
from similarity.engine.algorithms import ALGORITHMS


def parameter_fields(algorithm: str) -> dict[str, forms.Field]:
    """Fields named `algorithm.parameter`, with the bounds and help that its class declares."""
    made: dict[str, forms.Field] = {}
    for parameter in fields(ALGORITHMS[algorithm].parameters):
        rule = parameter.metadata
        kind = forms.IntegerField if parameter.type is int else forms.FloatField
        made[f"{algorithm}.{parameter.name}"] = kind(
            label=rule["label"],
            help_text=(
                f"{rule['help']} From {rule['low']:g} to {rule['high']:g}, "
                f"and {parameter.default:g} if left empty."
            ),
            min_value=rule["low"],
            max_value=rule["high"],
            initial=parameter.default,
            required=False,
        )
    return made


def given_parameters(algorithm: str, cleaned: dict[str, Any]) -> dict[str, Any]:
    """The parameters that were filled in, by their own names."""
    values = {name: cleaned.get(name) for name in parameter_fields(algorithm)}
    return {name.partition(".")[2]: value for name, value in values.items() if value is not None}


class _MethodForm(CarefulForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        method = self.instance
        for name, value in method.params.items():
            self.initial[f"{method.algorithm}.{name}"] = value

    def clean(self) -> None:
        super().clean()
        algorithm = self.cleaned_data.get("algorithm", self.instance.algorithm)
        for name in [name for name in self.errors if "." in name]:
            if name.partition(".")[0] != algorithm:
                del self.errors[name]  # The page hides other algorithms' fields.
        if algorithm in ALGORITHMS:
            self.instance.params = given_parameters(algorithm, self.cleaned_data)


def method_form(algorithms: list[str]) -> type[CarefulForm]:
    declared = {name: made for each in algorithms for name, made in parameter_fields(each).items()}
    return type("MethodForm", (_MethodForm,), declared)
