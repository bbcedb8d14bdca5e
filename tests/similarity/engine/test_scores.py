import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from similarity.engine import rating_neighbors, tag_neighbors, tags
from similarity.engine.formulas import tag_score_parts
from similarity.engine.parameters import Parameters, TagParameters
from similarity.engine.snapshot import Snapshot
from tests.similarity.engine.definitions import (
    assert_exact,
    draft_scores,
    rating_scores,
    tag_scores,
)

ALBUM_A = [19.8494, 18.4662, *[16.4924] * 3, 16, *[15.6844] * 5, 8.48528, 7.34847, 6.63325, 0]
ALBUM_B = [20, 0, 10, *[0] * 8, 12, 0, 0, 8]


@st.composite
def tables(draw, highest):
    """Values with NaN where there is none: crowded or sparse columns, ties, and repeated rows."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.sampled_from([300, 0, 1, 2, 7, 64, 65])), draw(st.sampled_from([25, 0, 1, 4]))
    steps = draw(st.sampled_from([1, 4, 10_000]))
    values = rng.integers(0, steps + 1, shape) * highest / steps
    values[rng.random(shape) > rng.random(shape[1]) ** draw(st.sampled_from([0, 1, 4]))] = np.nan
    if shape[0] and draw(st.booleans()):
        values = values[rng.integers(0, shape[0] // 4 + 1, shape[0])]
    return values.astype(np.float32).astype(np.float64)


def stored(table):
    cells = np.nonzero(~np.isnan(table))
    return sparse.csr_array((table[cells], cells), table.shape)


def draft_neighbors(weights, k):
    snapshot = replace(Snapshot.blank(weights.shape[0]), tags=weights)
    return tags.rank(tags.prepare(snapshot, Parameters()), snapshot.ids, k)[:2]


lengths = st.sampled_from([1, 3, 50])
costs = st.sampled_from([0, 0.5, 1, 10])


@settings(max_examples=80)
@given(tables(20), lengths, costs, costs)
def test_the_tag_score_matches_its_definition(table, k, a, b):
    found = tag_neighbors(stored(table), k, a=a, b=b)
    assert found[0].shape == found[1].shape == (len(table), k)
    assert_exact(*found, tag_scores(np.nan_to_num(table), a, b))


@settings(max_examples=50)
@given(tables(20), lengths)
def test_the_draft_matches_its_definition(table, k):
    assert_exact(*draft_neighbors(stored(table), k), draft_scores(np.nan_to_num(table)))


@settings(max_examples=80)
@given(tables(100), lengths, st.sampled_from([0, 25, 50, 100]))
def test_the_rating_score_matches_its_definition(table, k, bias):
    assert_exact(*rating_neighbors(stored(table), k, bias), rating_scores(table, bias))


@pytest.mark.parametrize(
    ("neighbors", "params", "expected"),
    [
        (tag_neighbors, TagParameters(), [-2.844211, -0.402737]),
        (draft_neighbors, Parameters(), [-86.023148, 32.908193]),
    ],
)
def test_the_worked_example(neighbors, params, expected):
    _, scores = neighbors(sparse.csr_array([ALBUM_A, ALBUM_B]), 1)
    parts = tag_score_parts([ALBUM_A, ALBUM_B], [ALBUM_B, ALBUM_A], params)
    assert scores[:, 0] == pytest.approx(expected, abs=1e-5)
    assert parts.sum(axis=1) == pytest.approx(expected, abs=1e-6)


def test_a_stored_zero_is_a_rating_and_an_absent_one_is_not():
    assert rating_neighbors(stored(np.array([[0.0], [0.0]])), 1, 50)[1].tolist() == [[1], [1]]
    assert rating_neighbors(sparse.csr_array((2, 1)), 1, 50)[0].tolist() == [[-1], [-1]]


def test_more_items_than_sixteen_bits_can_number():
    rng = np.random.default_rng(1)
    table = rng.uniform(1, 20, (70_000, 40)).astype(np.float32).astype(np.float64)
    table[rng.random(table.shape) > 0.06 / np.arange(1, 41) ** 0.5] = np.nan
    table[[0, 65_536, 69_999], :3] = 0.5
    sources = [0, 65_536, 69_999, *rng.integers(0, 70_000, 5)]
    indices, scores = tag_neighbors(stored(table))
    truth = np.vstack([tag_scores(np.nan_to_num(table), sources=[row]) for row in sources])
    assert_exact(indices[sources], scores[sources], truth, sources)
    indices, scores = rating_neighbors(stored(table), bias=5)
    assert_exact(indices[sources], scores[sources], rating_scores(table, 5, sources), sources)


def test_a_million_shared_listeners_lose_no_precision():
    table = np.full((3, 1_000_000), 70.0)
    table[1, ::3], table[2, ::7] = np.nan, 10
    assert_exact(*rating_neighbors(stored(table), 2), rating_scores(table))


def test_a_draft_score_over_many_tags_loses_no_precision():
    table = np.random.default_rng(0).uniform(1, 20, (20, 150)).astype(np.float32).astype(float)
    assert_exact(*draft_neighbors(stored(table), 5), draft_scores(table))


@pytest.mark.parametrize("neighbors", [tag_neighbors, rating_neighbors])
def test_the_matrix_is_left_as_it_was_and_any_sparse_format_serves(neighbors):
    matrix = stored(np.array([[20, 0, 3], [np.nan, 0, 3], [1, 2, np.nan]], np.float32))
    before = matrix.copy()
    indices, _ = neighbors(matrix, 2)
    assert (matrix.nnz, matrix.data.tolist()) == (before.nnz, before.data.tolist())
    for other in (sparse.csr_matrix(matrix), matrix.tocoo(), matrix.astype(np.uint8)):
        assert neighbors(other, 2)[0].tolist() == indices.tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tag_neighbors(sparse.csr_array([[21]])), "from 0 to 20, but one is 21"),
        (lambda: tag_neighbors(sparse.csr_array([[np.nan]])), "but one is nan"),
        (lambda: rating_neighbors(sparse.csr_array([[-1]])), "from 0 to 100, but one is -1"),
        (lambda: rating_neighbors(sparse.csr_array([[1]]), bias=np.nan), "bias must be"),
        (lambda: tag_neighbors(sparse.csr_array([[1]]), k=0), "k must be at least 1"),
        (lambda: tag_neighbors(np.ones((2, 2))), "SciPy sparse matrix"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_the_engine_needs_no_django():
    code = "import sys; from similarity.engine import tag_neighbors; print('django' in sys.modules)"
    bare = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    assert subprocess.check_output([sys.executable, "-c", code], env=bare, text=True) == "False\n"
