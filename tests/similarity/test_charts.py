from xml.etree import ElementTree

import pytest

from similarity import charts
from similarity.charts import Bar

HOSTILE = '<script>"&'


def shapes(markup, name):
    return ElementTree.fromstring(markup).findall(f".//{{*}}{name}")


def test_bars_are_as_long_as_their_values_and_say_their_intervals():
    chart = charts.bars("Wins", [Bar("A", 0.6, 0.5, 0.7), Bar("B", 0.3)], write="{:.0%}".format)
    first, second = (float(box.get("width")) for box in shapes(chart, "rect"))
    assert first == pytest.approx(2 * second, abs=0.2)
    assert shapes(chart, "desc")[0].text == "A: 60% (50% to 70%); B: 30%"


def test_text_stays_legible_when_a_chart_shrinks_to_a_phone():
    label = "Albums by tags, with the draft formula"
    for chart in (
        charts.bars("", [Bar(label, 1)]),
        charts.lines("", {label: [(0, 1)], "B": []}),
        charts.histogram("", [(label, 1)]),
        charts.heat_map("", [[1]], [label]),
    ):
        svg = ElementTree.fromstring(chart)
        assert float(svg.get("font-size")) * 310 / float(svg.get("width")) >= 10


def test_a_line_rises_with_its_values():
    chart = charts.lines("Rise", {"A": [(0, 1), (50, 2), (100, 4)]})
    low, middle, high = (float(dot.get("cy")) for dot in shapes(chart, "circle"))
    assert middle - high == pytest.approx(2 * (low - middle), abs=0.2)
    assert high < low


@pytest.mark.parametrize("values", [[], [0], [-2.5, 1e-9, 3e7]])
def test_any_values_and_any_text_give_plain_well_formed_markup(values):
    for chart in (
        charts.bars(HOSTILE, [Bar(HOSTILE, value) for value in values], reference=0.5),
        charts.lines(HOSTILE, {HOSTILE: list(enumerate(values)), "B": []}, x_label=HOSTILE),
        charts.histogram(HOSTILE, [(HOSTILE, abs(value)) for value in values]),
        charts.heat_map(HOSTILE, [values] * len(values), [HOSTILE] * len(values)),
    ):
        assert shapes(chart, "title")[0].text == HOSTILE
        assert "<script" not in chart
        assert "style" not in chart
