"""Tile costs, and heuristics that are functions."""

import numpy as np
import pytest
import slidetile


@pytest.fixture
def boards(truth):
    return truth.boards[::997]


def manhattan(boards):
    return slidetile.estimate(boards, "manhattan")


@pytest.mark.parametrize("batch_size", [1, 100, None])
def test_an_admissible_function_proves(boards, truth, batch_size):
    for function in [manhattan, lambda boards: np.zeros((len(boards), 1), np.float32)]:
        outcomes = slidetile.solve_all(boards, heuristic=function, admissible=True, batch_size=batch_size)
        assert [outcome.length for outcome in outcomes] == truth.lengths(boards)
        assert all(outcome.optimal and outcome.heuristic == "custom" for outcome in outcomes)


def test_any_other_proves_nothing(boards, truth):
    for function in [manhattan, lambda boards: 5.0 * manhattan(boards), lambda boards: -manhattan(boards)]:
        outcomes = slidetile.solve_all(boards[1:], heuristic=function)
        assert not any(outcome.optimal for outcome in outcomes)
        assert (slidetile.check(boards[1:], [outcome.moves for outcome in outcomes]).status == "solved").all()
        assert all(outcome.lower_bound <= length for outcome, length in zip(outcomes, truth.lengths(boards[1:])))


def test_batches_are_large():
    sizes = []

    def noting(boards):
        sizes.append(len(boards))
        return manhattan(boards)

    assert slidetile.solve("8 6 7/2 5 4/3 0 1", heuristic=noting, admissible=True).length == 31
    assert max(sizes) >= 1024


def fail(boards):
    raise KeyError("mine")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"heuristic": fail}, KeyError, "mine"),
        ({"heuristic": lambda boards: 1}, slidetile.InputError, "shape"),
        ({"heuristic": lambda boards: ["a"] * len(boards)}, slidetile.InputError, "numbers"),
        ({"heuristic": lambda boards: np.full(len(boards), np.nan)}, slidetile.InputError, "NaN"),
        ({"heuristic": manhattan, "optimal": True}, slidetile.InputError, "admissible=True"),
        ({"heuristic": manhattan, "algorithm": "idastar"}, slidetile.InputError, "for A"),
    ],
)
def test_a_fault_ends_the_search(options, error, message):
    with pytest.raises(error, match=message):
        slidetile.solve("8 6 7/2 5 4/3 0 1", **options)


def test_a_limit_stops_a_function():
    board = slidetile.scramble(4, seed=1)[0]
    assert slidetile.solve(board, heuristic=manhattan, node_limit=5000).status == "limit"


@pytest.mark.parametrize(("cost", "value"), [("heavy", 11), ("inverse", 11 / 30)])
def test_tile_costs(boards, cost, value):
    board = "1 2 3/4 0 5/7 8 6"
    outcome = slidetile.solve(board, cost=cost)
    assert (outcome.cost, outcome.cost_kind, outcome.length, outcome.optimal) == (value, cost, 2, True)
    assert slidetile.estimate([board], "manhattan", cost=cost).tolist() == [value]

    def weighted(boards):
        return slidetile.estimate(boards, "manhattan", cost=cost)

    own = slidetile.solve_all(boards, cost=cost, heuristic=weighted, admissible=True)
    assert [outcome.cost for outcome in own] == [outcome.cost for outcome in slidetile.solve_all(boards, cost=cost)]
    with pytest.raises(slidetile.InputError, match="solve_all"):
        slidetile.lengths(boards, cost=cost)
