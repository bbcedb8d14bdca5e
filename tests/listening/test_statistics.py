import choix
import numpy as np
import pytest
from scipy.special import softmax

from listening.statistics.strengths import strengths
from listening.statistics.votes import MOST, by_ballot, by_participant, duel, position_bias, winner


def simulate(chance, worth, people=30, trials=8, opinion=2.0):
    """Plackett–Luce voters, each with lasting opinions of their own."""
    tastes = np.add(worth, chance.normal(0, opinion, (people, 1, len(worth))))
    felt = tastes + chance.gumbel(size=(people, trials, len(worth)))
    ends = np.stack([felt.argmax(axis=2), felt.argmin(axis=2)], axis=2)
    return [list(map(tuple, votes)) for votes in ends.tolist()]


@pytest.mark.parametrize("worth", [[0, 0], [0, 0, 0], [0] * 5, [0, 0, -20]])
def test_equal_methods_and_opinionated_repeat_voters_seldom_give_a_winner(worth):
    chance = np.random.default_rng(7)
    named = [winner(simulate(chance, worth), len(worth)) is not None for _ in range(1000)]
    assert np.mean(named) <= 0.055


def test_those_voters_do_fool_a_test_that_counts_ballots():
    chance = np.random.default_rng(7)
    panels = [simulate(chance, [0, 0, 0]) for _ in range(200)]
    assert np.mean([by_ballot(panel, 3, MOST)[0].p < 0.05 for panel in panels]) > 0.15
    assert np.mean([by_participant(panel, 3, MOST)[0].p < 0.05 for panel in panels]) <= 0.06


def test_a_better_method_is_found():
    chance = np.random.default_rng(7)
    found = [winner(simulate(chance, [0, 1.5, 0], opinion=0.5), 3) for _ in range(50)]
    assert sum(bool(result) and result[0] == 1 for result in found) >= 48


def test_one_tireless_voter_is_one_voice():
    panel = [[(0, 1)] * 100, [(1, 0)], [(1, 2)], [(2, 0), (0, 2)]]
    assert duel(panel, 0, 1) == (1, 3, 1)
    assert winner(panel, 3) is None
    assert [tally.votes for tally in by_participant(panel, 3, MOST)] == [1, 2, 0]


def test_strengths_of_three_lists_are_the_plackett_luce_estimate():
    panel = simulate(np.random.default_rng(1), [1, 0, -1], opinion=0)
    rankings = [[most, 3 - most - least, least] for votes in panel for most, least in votes]
    expected = softmax(choix.opt_rankings(3, rankings))
    assert [each.value for each in strengths(panel, 3)] == pytest.approx(expected, abs=0.005)


def test_strengths_of_five_lists_are_close_to_the_truth():
    worth = [1, 0.5, 0, -0.5, -1]
    panel = simulate(np.random.default_rng(1), worth, people=4, trials=500, opinion=0)
    assert [each.value for each in strengths(panel, 5)] == pytest.approx(softmax(worth), abs=0.02)


def test_repeating_each_ballot_does_not_narrow_an_interval():
    panel = simulate(np.random.default_rng(2), [1, 0, 0], people=20, trials=1)
    once = strengths(panel, 3)[0]
    repeated = strengths([votes * 9 for votes in panel], 3)[0]
    more_people = strengths(panel * 9, 3)[0]
    assert repeated == pytest.approx(once, abs=0.01)
    assert more_people.high - more_people.low < (once.high - once.low) / 2


def test_intervals_cover_the_truth_with_opinionated_voters():
    chance = np.random.default_rng(3)
    found = [strengths(simulate(chance, [0, 0, 0], 12, 4), 3)[0] for _ in range(60)]
    assert sum(each.low < 1 / 3 < each.high for each in found) >= 54


def test_a_method_that_never_wins_has_a_strength_and_unanimity_has_no_interval():
    best, middle, worst = strengths([[(0, 2)]] * 10, 3)
    assert 1 > best.value > middle.value > worst.value > 0
    assert best.low is None


def test_position_bias_needs_enough_ballots():
    assert position_bias([9, 0, 0]) is None
    assert position_bias([10, 10, 10]) == 1
    assert position_bias([20, 5, 5]) == pytest.approx(np.exp(-7.5))
