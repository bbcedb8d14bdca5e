"""The tag formula drawn as a surface: one tag's part of the score, by its two weights."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from catalog.models.tags import FULL_WEIGHT
from similarity.engine.formulas import tag_score_parts
from similarity.engine.parameters import Parameters

WIDTH, HEIGHT = 520, 390
ORIGIN = np.array([260.0, 355.0])
SOURCE_STEP, CANDIDATE_STEP = np.array([11.5, -3.6]), np.array([-11.5, -3.6])
"""How far one point of weight moves on the page, along each axis."""
RELIEF = 200
"""The distance on the page from the lowest part, which lies on the floor, to the highest."""


class Facet(NamedTuple):
    points: str
    gain: bool
    strength: float  # From 0 to 1.
    hint: str


class Label(NamedTuple):
    x: float
    y: float
    text: str


def surface(params: Parameters) -> dict[str, Any]:
    """The context of the plot's template. Facets run from the back to the front."""
    weights, full = np.arange(FULL_WEIGHT + 1), FULL_WEIGHT
    parts = tag_score_parts(weights[:, None], weights[None, :], params)
    heights = RELIEF * (parts - parts.min()) / np.ptp(parts)

    def place(source: float, candidate: float, height: float = 0) -> tuple[float, float]:
        x, y = ORIGIN + source * SOURCE_STEP + candidate * CANDIDATE_STEP
        return round(float(x), 1), round(float(y - height), 1)

    def facet(x: int, y: int) -> Facet:
        corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        mean = parts[x : x + 2, y : y + 2].mean()
        strength = 0.15 + 0.85 * mean / (parts.max() if mean >= 0 else parts.min())
        hint = f"Source {x + 1}, candidate {y + 1}: {parts[x + 1, y + 1]:+.2f}"
        points = _outline(place(*corner, heights[corner]) for corner in corners)
        return Facet(points, mean >= 0, round(float(strength), 2), hint)

    floor = [(0, 0), (full, 0), (full, full), (0, full)]
    ends = ["Both at 20", "Only the source", "Only the candidate"]
    ticks = range(5, full + 1, 5)
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "facets": [facet(x, y) for x in reversed(range(full)) for y in reversed(range(full))],
        "floor": _outline(place(*corner) for corner in floor),
        "stems": [_outline([place(*at), place(*at, heights[at])]) for at in floor],
        "labels": [
            Label(*place(0, 0, -14), "0"),
            *(Label(*place(tick, 0, -14), str(tick)) for tick in ticks),
            *(Label(*place(0, tick, -14), str(tick)) for tick in ticks),
            Label(*place(14, 0, -58), "Weight on the source"),
            Label(*place(0, 14, -58), "Weight on the candidate"),
        ],
        "ends": {
            name: f"{parts[at] + 0:+.2f}"
            for name, at in zip(ends, [(full, full), (full, 0), (0, full)], strict=True)
        },
    }


def _outline(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
