"""Findings as tables and charts, for the command and the admin alike."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.safestring import SafeString

from similarity import charts
from similarity.charts import Bar
from similarity.evaluation.results import MEASURES, Comparison, Estimate, Figures, Measured


class Cell(NamedTuple):
    value: str
    interval: str


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[tuple[str, list[Cell]]]


class Figure(NamedTuple):
    slug: str
    title: str
    chart: SafeString | None
    caption: str


def summary(level: str, comparison: Comparison) -> str:
    counts = f"{comparison['items']:,} {level}s and {comparison['listeners']:,} listeners"
    if comparison["folds"] == 1:
        return f"{counts}, with nobody hidden."
    return f"{counts}, a fifth of them hidden in each of {comparison['folds']} folds."


def tables(comparison: Comparison) -> list[Table]:
    names, contenders = _measured(comparison), comparison["contenders"]

    def table(title: str, rows: list[tuple[str, Measured | None]]) -> Table:
        cells = [
            (slug, [_cell(name, row.get(name)) for name in names]) for slug, row in rows if row
        ]
        return Table(title, [MEASURES[name] for name in names], cells)

    plain = table("Plain rankings", [(each["method"], each["plain"]) for each in contenders])
    shown = table("Shown lists", [(each["method"], each["shown"]) for each in contenders])
    return [plain, shown] if shown.rows else [plain]


def measure_charts(comparison: Comparison) -> Iterator[Figure]:
    captions = {
        "agreement": "How far the hidden fans of the two overlap. It discounts popularity.",
        "precision": "The share of the source’s hidden fans who also like the entry.",
        "coverage": "The share of the catalogue that is in anyone’s first ten.",
        "popular_share": "The share of the first ten places that the most-liked 1% take.",
        "same_artist": "How many of the first 50 are by the source’s own artist.",
    }
    for name in _measured(comparison):
        bars = [
            _bar(each["method"], each["plain"][name], muted=each["shown"] is None)
            for each in comparison["contenders"]
            if name in each["plain"]
        ]
        chart = charts.bars(MEASURES[name], bars, write=_format(name).format)
        yield Figure(name.replace("_", "-"), MEASURES[name], chart, captions[name])


def paper_figures(level: str, figures: Figures) -> Iterator[Figure]:
    """Each figure, or with no chart and the reason as its caption."""
    if not figures["items"]:
        return
    notes, matches, matrix = figures["notes"], "Same artist in the first 50", figures["matrix"]

    def figure(slug: str, title: str, chart: SafeString, caption: str) -> Figure:
        return Figure(slug, title, None if slug in notes else chart, notes.get(slug, caption))

    title = "Same-artist matches against the bias"
    chart = charts.lines(title, {"Rating score": figures["bias"]}, x_label="Bias", y_label=matches)
    yield figure("bias", title, chart, f"A bias of {figures['best_bias']} finds the most.")

    title = "Content against ratings"
    bars = [_bar(name, each, muted=name == "Random") for name, each in figures["content"].items()]
    found = ", ".join(f"{bar.label.lower()} {bar.value:.2f}" for bar in bars)
    chart = charts.bars(title, bars, write="{:.2f}".format)
    yield figure("content", title, chart, f"{matches}, among {level}s with audio: {found}.")

    title, total = "Histogram of ratings", sum(count for _, count in figures["histogram"])
    chart = charts.histogram(title, figures["histogram"], x_label="Rating", y_label="Ratings")
    yield figure("histogram", title, chart, f"{total:,} ratings, in which a play counts as 70.")

    title = "Similarity matrix, ordered by artist"
    scores, artists = (matrix["scores"], matrix["artists"]) if matrix else ([], [])
    caption = (
        f"The rating score among {len(artists)} much-rated {level}s. A square is one artist’s."
    )
    yield figure(
        "matrix", title, charts.heat_map(title, scores, artists, description=caption), caption
    )


def figures_summary(level: str, figures: Figures, narrowing: str) -> str:
    drawn = (
        f"From {figures['items']:,} rated {level}s and all listeners." if figures["items"] else ""
    )
    return " ".join(filter(None, [drawn, figures["notes"].get("all"), narrowing]))


def _measured(comparison: Comparison) -> list[str]:
    present = {name for each in comparison["contenders"] for name in each["plain"]}
    return [name for name in MEASURES if name in present]


def _format(name: str) -> str:
    return "{:.2f}" if name == "same_artist" else "{:.3f}"


def _cell(name: str, estimate: Estimate | None) -> Cell:
    if estimate is None:
        return Cell("–", "")
    write, (_, value, low, high, _) = _format(name).format, _bar("", estimate, muted=False)
    return Cell(write(value), "" if low is None else f"{write(low)}–{write(high)}")


def _bar(label: str, estimate: Estimate, *, muted: bool) -> Bar:
    low = estimate["low"] and max(estimate["low"], 0)
    return Bar(label, estimate["value"], low, estimate["high"], muted)
