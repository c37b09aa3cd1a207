"""Stepping boards and judging answers."""

import numpy as np
import pytest
import slidetile
from conftest import STEPS


@pytest.fixture
def boards(truth):
    return truth.boards[::97]


def flat(board):
    return tuple(board.ravel().tolist())


def test_goal():
    assert slidetile.goal(3, "spiral").tolist() == [[1, 2, 3], [8, 0, 4], [7, 6, 5]]
    assert slidetile.goal((20, 20)).dtype == np.uint16
    with pytest.raises(slidetile.InputError, match="many boards"):
        slidetile.goal(3, "top-row")


def test_solvable(truth):
    generator = np.random.default_rng(1)
    boards = generator.permuted(np.tile(np.arange(8), (2000, 1)), axis=1)
    expected = [flat(board) in truth.distances for board in boards]
    assert slidetile.solvable(boards, size="2x4").tolist() == expected
    assert slidetile.solvable(boards, size="2x4", goal="top-row").all()


def test_neighbours_and_apply(boards, truth):
    ends, are_legal = slidetile.neighbours(boards)
    assert ends.shape == (len(boards), 4, 2, 4)
    for place, move in enumerate(STEPS):
        expected = [truth.moved(flat(board), move) for board in boards]
        assert are_legal[:, place].tolist() == [end is not None for end in expected]
        assert [flat(end) for end in ends[:, place]] == [end or flat(board) for end, board in zip(expected, boards)]
        legal = are_legal[:, place]
        for moves in [np.full(legal.sum(), place), [move] * legal.sum()]:
            assert (slidetile.apply(boards[legal], moves) == ends[legal, place]).all()


@pytest.mark.parametrize("notation", ["blank", "tile", "number"])
def test_solutions_lead_to_the_goal(boards, truth, notation):
    outcomes = slidetile.solve_all(boards, notation=notation)
    assert [outcome.length for outcome in outcomes] == truth.lengths(boards)
    ends = slidetile.apply(boards, [outcome.moves for outcome in outcomes], notation=notation)
    assert (ends == slidetile.goal("2x4")).all()


@pytest.mark.parametrize("notation", ["blank", "tile"])
def test_best_moves_can_be_applied(boards, truth, notation):
    boards = boards[1:]
    moves = slidetile.best_moves(boards, notation=notation).argmax(axis=1)
    nearer = slidetile.apply(boards, moves, notation=notation)
    assert truth.lengths(nearer) == [length - 1 for length in truth.lengths(boards)]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([3, 1], "row 1"),
        (["R", "RR"], "row 1"),
        ([3, 4], "row 1: a move is 0 to 3"),
        (["R", 3], "row 1: moves are all integers or all texts"),
        ([3], "an item for each board"),
        ("RR", "not one text"),
    ],
)
def test_a_bad_move_is_named(moves, message):
    with pytest.raises(slidetile.InputError, match=message):
        slidetile.apply([[1, 2, 0, 3]] * 2, moves)


def test_check_agrees_with_the_command(command):
    board = "1 2 3/4 0 5/7 8 6"
    answers = ["RD", "UDRD", "R", "UU", ""]
    verdicts = slidetile.check([board] * len(answers), answers, optimal=True)
    assert verdicts.status.tolist() == ["solved", "solved", "wrong", "wrong", "wrong"]
    assert verdicts.optimum.tolist() == [2] * 5
    assert verdicts.excess.tolist() == [0, 2, -1, -1, -1]
    assert verdicts.wasted[1] == [1]
    assert "wasted: move 1" in command("check", board, answers[1], "--optimal")
    assert slidetile.check([board], ["UDRD"]).dtype.names == ("status", "length", "error")
    heavy = slidetile.check([board], ["UDRD"], optimal=True, cost="heavy")
    assert (heavy.cost[0], heavy.optimum[0], heavy.excess[0]) == (15, 11, 4)


def test_a_goal_for_each_board(boards, truth):
    last = np.broadcast_to(slidetile.goal("2x4"), boards.shape)
    # A solution backwards leads from the goal to the board.
    for goals in [boards, boards.reshape(-1, 8), [str(board) for board in boards]]:
        assert slidetile.lengths(last, goal=goals, size="2x4").tolist() == truth.lengths(boards)
    assert (slidetile.estimate(last, "manhattan", goal=boards) == slidetile.estimate(boards, "manhattan")).all()
    answers = [outcome.moves for outcome in slidetile.solve_all(last, goal=boards)]
    assert (slidetile.apply(last, answers) == boards).all()
    assert (slidetile.check(last, answers, goal=boards).status == "solved").all()
    assert slidetile.solvable(last, goal=boards).all()
    with pytest.raises(slidetile.InputError, match="goals"):
        slidetile.lengths(last, goal=boards[:3])


def test_a_range_of_distances(truth):
    boards = slidetile.scramble("2x4", 11, seed=1, distance=(5, 8))
    assert truth.lengths(boards) == [5, 6, 7, 8, 5, 6, 7, 8, 5, 6, 7]


def test_a_limit_keeps_the_finished_rows():
    boards = slidetile.scramble(6, 3, seed=1, walk=5)
    boards[1] = slidetile.scramble(6, seed=1)
    with pytest.raises(slidetile.LimitError, match="row 1") as stopped:
        slidetile.lengths(boards, node_limit=10_000)
    assert stopped.value.partial.tolist() == [5, None, 5]
    with pytest.raises(slidetile.LimitError) as stopped:
        slidetile.best_moves(boards, node_limit=10_000)
    assert stopped.value.partial.mask.all(axis=1).tolist() == [False, True, False]
    outcomes = slidetile.solve_all(boards, optimal=True, node_limit=10_000)
    assert [outcome.status for outcome in outcomes] == ["solved", "limit", "solved"]


@pytest.mark.parametrize("board", [[[1, 2], [0, 3]], [1, 2, 0, 3], slidetile.goal(4)])
def test_one_board_is_not_many(board):
    with pytest.raises(slidetile.InputError, match=r"this is one board.*give \[board\]"):
        slidetile.lengths(board)
