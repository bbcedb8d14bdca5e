"""Bars with intervals, lines, histograms and heat maps."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, groupby
from typing import NamedTuple

from django.utils.safestring import SafeString

from similarity.charts.drawing import (
    COLOURS,
    MUTED,
    Box,
    Dot,
    Drawing,
    Scale,
    Stroke,
    Text,
    shortened,
    written,
)

WIDTH = 380
"""Little more than a phone has, so that text stays legible there. Wider screens enlarge it."""
LETTER = 7
"""About how wide a character is."""
LONGEST_LABEL, LONGEST_GROUP = 42, 16
ROW = 38
LEFT, TOP, BOTTOM = 64, 12, 200
"""The edges of a plot that has two axes."""
DASHES = ("none", "7 4", "2 4", "10 4 2 4")


class Bar(NamedTuple):
    label: str
    value: float
    low: float | None = None
    high: float | None = None
    muted: bool = False  # Grey, for a baseline.


def bars(
    title: str,
    rows: Sequence[Bar],
    *,
    write: Callable[[float], str] = written,
    reference: float | None = None,
) -> SafeString:
    """Horizontal bars from zero. `reference` draws a dashed line, such as chance at 50%."""
    left, right = 20, WIDTH - 20
    ends = [end for row in rows for end in (row.value, row.low, row.high) if end is not None]
    scale, bottom = Scale.over([0, reference or 0, *ends], left, right), ROW * len(rows) + 4
    tips = [f"{row.label}: {write(row.value)}{_interval(row, write)}" for row in rows]
    chart = Drawing(title, "; ".join(tips), WIDTH, bottom + 24)
    for tick in scale.ticks:
        chart.grid.append(Stroke([(scale.at(tick), 0), (scale.at(tick), bottom)]))
        chart.texts.append(Text(scale.at(tick), bottom + 12, write(tick)))
    for number, (row, tip) in enumerate(zip(rows, tips, strict=True)):
        y = ROW * number + 27.0
        start, stop = sorted([scale.at(0), scale.at(row.value)])
        colour = MUTED if row.muted else COLOURS[0]
        chart.boxes.append(Box(start, y - 7, stop - start, 14, colour, tip))
        chart.texts.append(Text(left + 3, y - 17, shortened(row.label, LONGEST_LABEL), "start"))
        chart.texts.append(Text(right - 3, y - 17, write(row.value), "end"))
        if row.low is not None and row.high is not None:
            whisker = [
                (scale.at(end), y + dy) for end in (row.low, row.high) for dy in (0, -5, 5, 0)
            ]
            chart.strokes.append(Stroke(whisker, width=1.5))
    if reference is not None:
        x = scale.at(reference)
        chart.strokes.append(Stroke([(x, 0), (x, bottom)], dashes=DASHES[1]))
    return chart.render()


def lines(
    title: str,
    series: Mapping[str, Sequence[tuple[float, float]]],
    *,
    x_label: str = "",
    y_label: str = "",
) -> SafeString:
    """A line through each series' (x, y) points, with a key if there are several."""
    points = [point for line in series.values() for point in line]
    across = Scale.over((x for x, _ in points), LEFT, WIDTH - 20)
    words = (
        f"{name}: " + ", ".join(f"{written(y)} at {written(x)}" for x, y in line)
        for name, line in series.items()
    )
    chart, up = _plot(title, "; ".join(words), [y for _, y in points], x_label, y_label)
    chart.texts += [Text(across.at(tick), BOTTOM + 14, written(tick)) for tick in across.ticks]
    for (name, line), colour, dashes in zip(series.items(), cycle(COLOURS), cycle(DASHES)):
        placed = [(across.at(x), up.at(y)) for x, y in line]
        chart.strokes.append(Stroke(placed, colour, 2, dashes=dashes))
        for place, (x, y) in zip(placed, line, strict=True):
            chart.dots.append(Dot(*place, colour, f"{name}: {written(y)} at {written(x)}"))
        if len(series) > 1:
            y = chart.height + 8
            chart.strokes.append(Stroke([(LEFT, y), (LEFT + 32, y)], colour, 2, dashes=dashes))
            chart.texts.append(Text(LEFT + 40, y, shortened(name, LONGEST_LABEL), "start"))
            chart.height += 20
    return chart.render()


def histogram(
    title: str,
    counts: Sequence[tuple[str, float]],
    *,
    x_label: str = "",
    y_label: str = "",
    top: float = 0,
) -> SafeString:
    """A column for each (label, count), side by side. The axis reaches `top` at least."""
    tips = [f"{label}: {written(count)}" for label, count in counts]
    heights = [top, *(count for _, count in counts)]
    chart, up = _plot(title, "; ".join(tips), heights, x_label, y_label)
    step = (WIDTH - 20 - LEFT) / max(1, len(counts))
    longest = max((len(label) for label, _ in counts), default=0)
    labelled_every = math.ceil((longest + 1) * LETTER / step)
    for number, ((label, count), tip) in enumerate(zip(counts, tips, strict=True)):
        x, y = LEFT + number * step, up.at(count)
        chart.boxes.append(Box(x + step * 0.06, y, step * 0.88, BOTTOM - y, COLOURS[0], tip))
        if number % labelled_every == 0:
            chart.texts.append(Text(x + step / 2, BOTTOM + 14, label))
    return chart.render()


def heat_map(
    title: str, values: Sequence[Sequence[float]], groups: Sequence[str], *, description: str = ""
) -> SafeString:
    """A square matrix, stronger where values are higher. `groups` names each row's block."""
    left = 12 + LETTER * min(LONGEST_GROUP, max(map(len, groups), default=0))
    side = WIDTH - left - 2
    cell = side / max(1, len(values))
    highest = max((value for row in values for value in row), default=0)
    chart = Drawing(title, description, WIDTH, side + 34)
    for y, row in enumerate(values):
        shades = [round(value / highest, 1) if value > 0 else 0 for value in row]
        x = 0
        for shade, run in groupby(shades):
            length = len(list(run))
            if shade:
                box = Box(left + x * cell, y * cell, length * cell, cell, COLOURS[0], "", shade)
                chart.boxes.append(box)
            x += length
    start = 0.0
    for name, members in groupby(groups):
        stop = start + len(list(members)) * cell
        corners = [(start, start), (stop, start), (stop, stop), (start, stop), (start, start)]
        chart.strokes.append(Stroke([(left + x, y) for x, y in corners]))
        if stop - start >= 12:
            label = shortened(name, LONGEST_GROUP)
            chart.texts.append(Text(left - 8, (start + stop) / 2, label, "end"))
        start = stop
    chart.grid.append(Stroke([(left, 0), (left + side, 0), (left + side, side), (left, side)]))
    for n in range(1, 11):
        chart.boxes.append(Box(left + 16 * n, side + 14, 16, 12, COLOURS[0], "", n / 10))
    chart.texts.append(Text(left + 10, side + 20, "0", "end"))
    chart.texts.append(Text(left + 182, side + 20, written(highest), "start"))
    return chart.render()


def _interval(row: Bar, write: Callable[[float], str]) -> str:
    known = row.low is not None and row.high is not None
    return f" ({write(row.low or 0)} to {write(row.high or 0)})" if known else ""


def _plot(
    title: str, description: str, heights: list[float], x_label: str, y_label: str
) -> tuple[Drawing, Scale]:
    """A drawing with its vertical axis, which includes zero, and both axes' names."""
    chart = Drawing(title, description, WIDTH, BOTTOM + 46)
    up = Scale.over([0, *heights], BOTTOM, TOP)
    for tick in up.ticks:
        chart.grid.append(Stroke([(LEFT, up.at(tick)), (WIDTH - 20, up.at(tick))]))
        chart.texts.append(Text(LEFT - 8, up.at(tick), written(tick), "end"))
    chart.texts.append(Text((LEFT + WIDTH - 20) / 2, BOTTOM + 35, x_label))
    chart.texts.append(Text(8, (TOP + BOTTOM) / 2, y_label, turn=-90))
    return chart, up
