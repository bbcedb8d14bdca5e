"""Each algorithm's parameters, with the bounds and help that editors' forms show."""

from dataclasses import dataclass, field, fields
from typing import Any


def number(default: float, low: float, high: float, label: str, help_text: str) -> Any:
    metadata = {"low": low, "high": high, "label": label, "help": help_text}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Parameters:
    """The base of all parameter classes, and the class of an algorithm that has none."""

    def __post_init__(self) -> None:
        for parameter in fields(self):
            value, rule = getattr(self, parameter.name), parameter.metadata
            try:
                valid = not isinstance(value, bool) and rule["low"] <= value <= rule["high"]
            except TypeError:
                valid = False
            if not valid:
                raise ValueError(
                    f"{parameter.name} must be a number from {rule['low']} to {rule['high']}, "
                    f"not {value!r}."
                )


@dataclass(frozen=True)
class TagParameters(Parameters):
    a: float = number(1.0, 0, 10, "Missing tags (a)", "The cost of lacking the source's tags.")
    b: float = number(0.5, 0, 10, "Extra tags (b)", "The cost of tags that the source lacks.")


@dataclass(frozen=True)
class RatingParameters(Parameters):
    bias: float = number(
        0.0, 0, 100, "Bias", "Subtracted from each rating, and assumed where there is none."
    )


@dataclass(frozen=True)
class BlendParameters(Parameters):
    discovery: float = number(
        0.5,
        0,
        5,
        "Discovery",
        "How far each item is lifted in the list of its nearest item, so that few go unlisted.",
    )
