"""Every form of the same boards gives the same answer, and a fault is named."""

import numpy as np
import pytest
import slidetile


@pytest.fixture
def boards(truth):
    return truth.boards[::997]


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4"])
def test_any_integer_type(boards, truth, dtype):
    assert slidetile.lengths(boards.astype(dtype)).tolist() == truth.lengths(boards)


def test_any_stride_and_form(boards, truth):
    frozen = boards.copy()
    frozen.flags.writeable = False
    forms = [
        np.asfortranarray(boards),
        boards[::-1, :, ::-1].copy()[::-1, :, ::-1],
        np.repeat(boards, 3, axis=2)[:, :, ::3],
        frozen,
        boards.tolist(),
        list(boards),
        [str(board) for board in boards],
    ]
    for form in forms:
        assert slidetile.lengths(form).tolist() == truth.lengths(boards)
    flat = boards.reshape(-1, 8)
    for options in [{"size": "2x4"}, {"goal": "1 2 3 4/5 6 7 0"}, {"goal": truth.boards[0]}]:
        assert slidetile.lengths(flat, **options).tolist() == truth.lengths(boards)
    assert slidetile.lengths(np.broadcast_to(boards[3], (5, 2, 4))).tolist() == truth.lengths([boards[3]] * 5)


def test_no_boards():
    for empty in [[], np.empty((0, 3, 3), int), np.empty((0, 9), int)]:
        assert slidetile.lengths(empty).shape == slidetile.estimate(empty).shape == (0,)
        assert slidetile.best_moves(empty).shape == (0, 4)
    assert slidetile.lengths([], goal="1 2 3/4 5 0").shape == (0,)
    assert slidetile.scramble(3, 0, distance=4).shape == (0, 3, 3)


@pytest.mark.parametrize("function", [slidetile.lengths, slidetile.best_moves, slidetile.estimate])
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([1, 1, 3, 0], "row 2: 1 is repeated and 2 is missing"),
        ([1, 2, 3, -1], "row 2: .* not -1"),
        ([1, 2, 3, 2**16], "row 2: .* not 65536"),
        ([1, 2, 0], "row 2: its shape"),
    ],
)
def test_a_bad_row_is_named(function, bad, message):
    with pytest.raises(ValueError, match=message):
        function([[1, 2, 3, 0], [1, 2, 0, 3], bad, [1, 2, 3, 0]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: slidetile.lengths(np.zeros((2, 4))), "integers, not float64"),
        (lambda: slidetile.lengths(np.arange(9)), "shape"),
        (lambda: slidetile.lengths([np.arange(8)]), "give size"),
        (lambda: slidetile.lengths([np.arange(8).reshape(2, 4)], size="4x2"), "does not hold 4x2"),
        (lambda: slidetile.lengths(["1 2/3 0", "1 2/2 0"]), "row 1"),
        (lambda: slidetile.lengths([np.arange(9).reshape(3, 3)], goal="1 2/3 0"), "goal is 2x2"),
        (lambda: slidetile.Solver(threads=-1), "threads cannot be -1"),
        (lambda: slidetile.Solver(memory="lots"), "memory cannot be lots"),
        (lambda: slidetile.Solver(time_limit=-1), "time_limit"),
        (lambda: slidetile.Solver(partition="9-9"), "9-9"),
        (lambda: slidetile.scramble(3, -1), "count cannot be -1"),
        (lambda: slidetile.scramble(3, walk=(5, 2)), "least moves first"),
        (lambda: slidetile.scramble(3, distance=32), "the farthest is 31"),
        (lambda: slidetile.scramble(1), "at least 2"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(slidetile.InputError, match=message):
        call()


def test_an_unknown_keyword_is_named():
    with pytest.raises(TypeError, match="'thread' is no option"):
        slidetile.solve("1 2/0 3", thread=1)


def test_too_much_is_refused():
    with pytest.raises(slidetile.LimitError):
        slidetile.scramble(4, 2**60)
    with pytest.raises(slidetile.LimitError):
        next(slidetile.layers(5))


def test_a_stray_number_is_no_id():
    with pytest.raises(slidetile.InputError, match="10"):
        slidetile.solve([7, 1, 2, 3, 4, 0, 5, 7, 8, 6])


@pytest.mark.parametrize(("blank", "board"), [(-1, [[1, 2], [-1, 3]]), (3, [[0, 1], [3, 2]]), (4, [[1, 2], [4, 3]])])
def test_another_blank(blank, board):
    assert slidetile.solve(board, blank=blank).moves == "R"
    assert slidetile.lengths([board], blank=blank).tolist() == [1]
