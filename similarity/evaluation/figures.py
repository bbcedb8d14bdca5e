"""The figures of Slaney and White's paper, from all listeners of the catalogue at hand."""

from collections.abc import Callable

import numpy as np

from catalog.bulk import read_integers
from catalog.models import Artist, TagWeight
from similarity.engine.algorithms import ALGORITHMS
from similarity.engine.arrays import Doubles
from similarity.engine.parameters import RatingParameters
from similarity.engine.ranking import Showing
from similarity.engine.snapshot import Snapshot
from similarity.evaluation import measures, splits
from similarity.evaluation.comparing import lists_by, random_lists
from similarity.evaluation.results import Estimate, Figures, Matrix

BIASES = range(0, 101, 10)
MATRIX_ARTISTS, MATRIX_PER_ARTIST = 10, 8


class NoAnswerError(Exception):
    """The data cannot answer, for the reason given."""


def narrowed(snapshot: Snapshot, tag: int | None, most_rated: int | None) -> Snapshot:
    """The rated items with a tag, which a song also has through its album; then the most rated."""
    counts = np.diff(snapshot.ratings.indptr)
    if tag is not None:
        (tagged,) = read_integers(TagWeight.objects.counted().filter(tag=tag), "item")
        counts = counts * (np.isin(snapshot.ids, tagged) | np.isin(snapshot.albums, tagged))
    rows = np.lexsort((snapshot.seeds, -counts))[: np.count_nonzero(counts)]
    return snapshot.only(np.sort(rows[:most_rated]))


def draw(
    rated: Snapshot, level: str, most_items: int, watcher: Callable[[float, str], None]
) -> Figures:
    items = splits.sampled(rated, most_items)
    figures = Figures(
        items=len(items), bias=[], best_bias=None, content={}, histogram=[], matrix=None, notes={}
    )
    if not len(items):
        figures["notes"]["all"] = f"The figures need rated or played {level}s, and there are none."
        return figures
    if len(items) < len(rated):
        figures["notes"]["all"] = f"They are a sample of {len(rated):,}."
    steps: dict[str, Callable[[], object]] = {
        "bias": lambda: _sweep_bias(items, level, figures, watcher),
        "content": lambda: figures["content"].update(_content_and_ratings(items, level)),
        "histogram": lambda: figures["histogram"].extend(_histogram(rated)),
        "matrix": lambda: figures.update({"matrix": _matrix(items, level)}),
    }
    for name, step in steps.items():
        try:
            step()
        except NoAnswerError as reason:
            figures["notes"][name] = str(reason)
    return figures


def _sweep_bias(
    items: Snapshot, level: str, figures: Figures, watcher: Callable[[float, str], None]
) -> None:
    _need_varied_ratings(items, "the bias cancels out of the cosine")
    _need_artist_test(items, level)
    curve = []
    for done, bias in enumerate(BIASES):
        watcher(done / len(BIASES), f"Trying a bias of {bias}")
        curve.append((bias, float(_matches("ratings", items, bias=bias).mean())))
    if len({matches for _, matches in curve}) == 1:
        raise NoAnswerError("Every bias finds as many, so these ratings cannot choose one.")
    figures["bias"], figures["best_bias"] = curve, max(curve, key=lambda point: point[1])[0]


def _content_and_ratings(items: Snapshot, level: str) -> dict[str, Estimate]:
    heard = items.only(np.flatnonzero(np.isfinite(items.sound).any(axis=1)))
    if not len(heard):
        raise NoAnswerError(f"This needs {level}s with both ratings and audio, and there are none.")
    _need_artist_test(heard, level)
    counts = {
        ALGORITHMS[name].title: _matches(name, heard) for name in ("ratings", "content", "sound")
    }
    counts["Random"] = measures.same_artist(random_lists(heard)[0], heard.artists)
    return {name: measures.over_artists([each], heard.artists) for name, each in counts.items()}


def _histogram(items: Snapshot) -> list[tuple[str, int]]:
    _need_varied_ratings(items, "there is no spread to draw")
    counts = np.bincount(np.floor(items.ratings.data / 5 + 0.5).astype(np.int8), minlength=21)
    return [(str(5 * step), int(count)) for step, count in enumerate(counts)]


def _matrix(items: Snapshot, level: str) -> Matrix:
    """The rating score among the most-rated items of the most-rated artists."""
    _need_artist_pairs(items, level)
    by_artist: dict[int, list[int]] = {}
    counts = np.diff(items.ratings.indptr)
    for row in np.lexsort((items.seeds, -counts)).tolist():
        if items.artists[row] >= 0:
            by_artist.setdefault(int(items.artists[row]), []).append(row)
    groups = [(artist, rows[:MATRIX_PER_ARTIST]) for artist, rows in by_artist.items() if rows[1:]]
    groups = sorted(groups, key=lambda group: -counts[group[1]].sum())[:MATRIX_ARTISTS]
    chosen = items.only(np.sort([row for _, rows in groups for row in rows]))
    algorithm, size = ALGORITHMS["ratings"], len(chosen)
    order = np.searchsorted(chosen.ids, items.ids[[row for _, rows in groups for row in rows]])
    prepared = algorithm.prepare(chosen, RatingParameters())
    ranking = algorithm.rank(prepared, order.astype(np.int32), size)
    scores = np.zeros((size, size + 1))  # Empty places write to the last column.
    np.put_along_axis(scores, ranking.indices, ranking.scores, axis=1)
    names = dict(Artist.objects.filter(pk__in=dict(groups)).values_list("pk", "name"))
    artists = [names.get(artist, "") for artist, rows in groups for _ in rows]
    return Matrix(artists=artists, scores=scores[:, order].round(3).tolist())


def _matches(name: str, items: Snapshot, **params: float) -> Doubles:
    algorithm = ALGORITHMS[name]
    lists = lists_by(algorithm, algorithm.parameters(**params), items, Showing.NONE)[0]
    return measures.same_artist(lists, items.artists)


def _need_varied_ratings(items: Snapshot, consequence: str) -> None:
    if (value := items.ratings.data.min()) == items.ratings.data.max():
        raise NoAnswerError(f"Every rating is {value:g}, as with plays alone, so {consequence}.")


def _need_artist_pairs(items: Snapshot, level: str) -> None:
    if not measures.has_artist_pairs(items.artists):
        raise NoAnswerError(f"This needs an artist with two of these {level}s, and there is none.")


def _need_artist_test(items: Snapshot, level: str) -> None:
    _need_artist_pairs(items, level)
    if len(items) <= measures.ARTIST_PLACES + 1:
        raise NoAnswerError(
            f"With only {len(items)} {level}s, the first {measures.ARTIST_PLACES} hold them all, "
            "so the same-artist test cannot tell rankings apart."
        )
