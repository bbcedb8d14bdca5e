"""The tag formula drawn as a surface: one tag's part of the score, by its two weights."""

from typing import Any, NamedTuple

import numpy as np

from catalog.models.tags import FULL_WEIGHT
from similarity.engine.formulas import tag_score_parts
from similarity.engine.parameters import Parameters

WIDTH, HEIGHT = 520, 400
ORIGIN = np.array([50.0, 240.0])
SOURCE_STEP, CANDIDATE_STEP = np.array([11.5, 3.2]), np.array([9.5, -4.2])
"""How far one point of weight moves on the page, along each axis."""
RELIEF = 120
"""The height on the page of the largest part."""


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
    weights = np.arange(FULL_WEIGHT + 1)
    parts = tag_score_parts(weights[:, None], weights[None, :], params)
    largest = abs(parts).max()

    def place(source: float, candidate: float, part: float = 0) -> list[float]:
        point = ORIGIN + source * SOURCE_STEP + candidate * CANDIDATE_STEP
        return [round(float(at), 1) for at in point - [0, RELIEF * part / largest]]

    def outline(corners: list[list[float]]) -> str:
        return " ".join(f"{x},{y}" for x, y in corners)

    facets = []
    for x in range(FULL_WEIGHT):
        for y in reversed(range(FULL_WEIGHT)):
            corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
            mean = parts[x : x + 2, y : y + 2].mean()
            points = outline([place(*corner, parts[corner]) for corner in corners])
            hint = f"Source {x + 1}, candidate {y}: {parts[x + 1, y]:+.2f}"
            facets.append(
                Facet(points, mean >= 0, round(0.15 + 0.85 * abs(mean) / largest, 2), hint)
            )
    full = FULL_WEIGHT
    ends = {"Both have it fully": (full, full), "Only the source": (full, 0)}
    ends |= {"Only the candidate": (0, full), "Both at half weight": (full // 2, full // 2)}
    ticks = range(0, full + 1, 5)
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "facets": facets,
        "floor": outline([place(x, y) for x, y in [(0, 0), (full, 0), (full, full), (0, full)]]),
        "stems": [outline([place(*at), place(*at, parts[at])]) for at in list(ends.values())[:3]],
        "labels": [
            *(Label(*place(tick, -1.8), str(tick)) for tick in ticks[:-1]),
            *(Label(*place(full + 1.6, tick), str(tick)) for tick in ticks[1:]),
            Label(*place(full / 2, -8), "Source's weight"),
            Label(*place(full + 7, full / 2), "Candidate's weight"),
        ],
        "ends": {name: f"{parts[at] + 0:+.2f}" for name, at in ends.items()},
    }
