"""The tag score, after Jamendo's "similar albums", and the draft that came before it.

With x and y a tag's weight / 20 on the source and the candidate, the score sums

    sqrt(x·y) + a·min(0, (y − x)³) + b·min(0, (x − y)³)

over every tag that either has. The draft sums, over the source's tags and on raw weights,

    (20 − |x − y|)·x/20 + min(0, y − x)·(1 − y/20)⁴
"""

import numpy as np
from scipy import sparse

from similarity.engine.arrays import Doubles, Floats, Ints, Prepared, Seeds, pack, unpack
from similarity.engine.index import Index, build_index
from similarity.engine.layout import TAG_DRAFT, TAG_SCORE, Formula, Rows, Scoring, Sources
from similarity.engine.parameters import Parameters, TagParameters
from similarity.engine.ranking import Identity, Ranking, Showing
from similarity.engine.selection import rows_of, scoring_of, search, take_rows
from similarity.engine.snapshot import Snapshot

TILE_SIZE = 8192


def prepare(snapshot: Snapshot, params: Parameters) -> Prepared:
    """The tag score if `params` has its a and b, and the draft if it has none."""
    formula = Formula(TAG_DRAFT, 0.0, 0.0)
    if isinstance(params, TagParameters):
        formula = Formula(TAG_SCORE, float(params.a), float(params.b))
    matrix = snapshot.tags.copy()
    matrix.data = _indexed(formula.name, matrix.data)
    matrix.eliminate_zeros()
    vectors = rows_of(matrix)
    offsets = -formula.b * _sums_of_powers(vectors, 6)
    order = _order(matrix, offsets)
    scoring = scoring_of(order, snapshot.seeds, np.ones(len(order)), offsets, -np.inf)
    return {
        **pack("index", build_index(matrix, order, TILE_SIZE)),
        **pack("formula", formula),
        **pack("scoring", scoring),
        **pack("vectors", vectors),
        **pack("identity", snapshot.identity),
        "tag_ids": snapshot.tag_ids,
    }


def rank(prepared: Prepared, rows: Ints, k: int, showing: Showing = Showing.NONE) -> Ranking:
    vectors = take_rows(unpack("vectors", Rows, prepared), rows)
    return _search(prepared, vectors, rows, prepared["identity.seeds"][rows], k, showing)


def rank_weights(
    prepared: Prepared, row: int, seed: Seeds, columns: Ints, weights: Floats, k: int
) -> Ranking:
    """One item's lists if it had these weights.

    `row` is -1 for an item that the snapshot lacks, and a column is -1 for a tag that it lacks.
    """
    values = _indexed(int(prepared["formula.name"]), weights)
    whole = Rows(np.array([0, len(values)]), columns, values)
    known = (columns >= 0) & (values > 0)
    shared = Rows(np.array([0, known.sum()]), columns[known], values[known])
    return _search(prepared, shared, np.array([row], np.int32), seed, k, Showing.VARIED, whole)


def _search(
    prepared: Prepared,
    vectors: Rows,
    rows: Ints,
    seeds: Seeds,
    k: int,
    showing: Showing,
    whole: Rows | None = None,
) -> Ranking:
    formula, whole = unpack("formula", Formula, prepared), whole or vectors
    if formula.name == TAG_SCORE:
        offsets = -formula.a * _sums_of_powers(whole, 6)
        most = (1 + formula.a + 1.25 * formula.b) * _sums_of_powers(whole, 1)
    else:
        offsets = -_sums_of_powers(whole, 2) / 20
        most = 2 * _sums_of_powers(whole, 1)
    # No candidate's sum can pass `most`, so these are the finest units that fit an int32.
    units = 2.0 ** (np.ceil(np.log2(np.maximum(1.001 * most, 1))) - 31)
    sources = Sources(rows, seeds, units, np.ones(len(rows)), offsets, vectors)
    index, scoring = unpack("index", Index, prepared), unpack("scoring", Scoring, prepared)
    identity = unpack("identity", Identity, prepared)
    return search(index, scoring, identity, sources, k, showing, formula=formula)


def _indexed(formula: int, weights: Floats) -> Floats:
    weights = weights.astype(np.float32)
    return np.sqrt(weights / np.float32(20)) if formula == TAG_SCORE else weights


def _sums_of_powers(vectors: Rows, power: int) -> Doubles:
    lengths = np.diff(vectors.starts)
    values = vectors.values[vectors.starts[0] : vectors.starts[-1]].astype(np.float64)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return np.bincount(owners, values**power, len(lengths)).astype(np.float64)


def _order(matrix: sparse.csr_array, offsets: Doubles) -> Ints:
    """Sort items by which of the commonest tags they have, then by their offset.

    The first turns those tags into stretches, and the second keeps each block's bound tight.
    """
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    commonest = np.argsort(-counts, kind="stable")[: max(0, len(offsets).bit_length() - 12)]
    bits = np.zeros(matrix.shape[1])
    bits[commonest] = 0.5 ** np.arange(len(commonest))
    pattern = matrix.sign() @ bits
    return np.lexsort((-offsets, pattern)).astype(np.int32)
