"""Scales, and the shapes that `charts/chart.svg` turns into markup."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

COLOURS = ("#2f7fc1", "#d9730d", "#1f9a72", "#b95fa0", "#8a7a1e", "#7a6fd6", "#c9504a")
"""Each has a contrast of at least 3 to 1 on white and on near-black."""
MUTED = "#8a8f98"


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    tip: str = ""
    opacity: float = 1


class Stroke(NamedTuple):
    points: list[tuple[float, float]]
    colour: str = "currentColor"
    width: float = 1
    dashes: str = "none"


class Dot(NamedTuple):
    x: float
    y: float
    colour: str
    tip: str = ""


class Text(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str = "middle"
    turn: int = 0


@dataclass
class Drawing:
    title: str
    description: str  # The chart's values in words, for those who cannot see it.
    width: float
    height: float
    grid: list[Stroke] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    def render(self) -> SafeString:
        return SafeString(render_to_string("charts/chart.svg", {"chart": self}))


class Scale(NamedTuple):
    """From values to positions, with round ticks that enclose the values."""

    ticks: list[float]
    start: float
    stop: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, stop: float) -> "Scale":
        known = list(values) or [0]
        low, high = min(known), max(known)
        if high == low:
            high = low + 1
        power = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(n * power for n in (1, 2, 5, 10) if n * power * 6 >= high - low)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls([round(n * step, 12) for n in range(first, last + 1)], start, stop)

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.stop - self.start)


def written(value: float) -> str:
    """A number as an axis shows it."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
