"""What an evaluation finds, in the form in which it is stored and printed as JSON."""

from typing import TypedDict

MEASURES = {
    "agreement": "Agreement",
    "precision": "Precision",
    "coverage": "Coverage",
    "popular_share": "Top 1%’s share",
    "same_artist": "Same artist",
}
BASELINES = {"random": "Random", "most-popular": "Most popular"}


class Estimate(TypedDict):
    value: float
    low: float | None  # The 95% interval, where there is one.
    high: float | None
    folds: list[float]


Measured = dict[str, Estimate]
"""By the names in MEASURES. One that the data cannot answer is absent."""


class Contender(TypedDict):
    method: str
    name: str
    parameters: dict[str, float]
    plain: Measured
    shown: Measured | None  # None for a baseline.


class Comparison(TypedDict):
    items: int
    listeners: int
    folds: int
    contenders: list[Contender]
    notes: list[str]


class Matrix(TypedDict):
    artists: list[str]  # Of each row.
    scores: list[list[float]]


class Figures(TypedDict):
    items: int
    bias: list[tuple[int, float]]
    best_bias: int | None
    content: dict[str, Estimate]
    histogram: list[tuple[str, int]]
    matrix: Matrix | None
    notes: dict[str, str]  # By figure: why it is missing, or how to read it.


class Findings(TypedDict):
    """One level's."""

    comparison: Comparison
    figures: Figures
