"""A function for each of the solver's methods."""

from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from ._boards import BoardLike, BoardsLike, MovesLike, SizeLike, Tiles
from ._options import Heuristic, HeuristicOption, Options, SizeOption
from ._results import Distribution, Outcome, Verdicts
from ._solver import Moves, Solver


def solve(board: BoardLike, **options: Unpack[Options]) -> Outcome:
    """Solves one board: any text that the command reads, a nested list, or an array.

    An unsolvable board and a limit are outcomes, not errors. Above 16 cells the answer may not be proven shortest,
    unless `optimal=True`.

    >>> solve([[1, 2, 3], [4, 0, 5], [7, 8, 6]]).moves
    'RD'
    """
    return Solver(**options).solve(board)


def solve_all(boards: BoardsLike, **options: Unpack[Options]) -> list[Outcome]:
    """The outcome of each board, in order. Those that are unsolvable or hit a limit are among them.

    >>> [outcome.status for outcome in solve_all([[1, 2, 0, 3], [2, 1, 3, 0]])]
    ['solved', 'unsolvable']
    """
    return Solver(**options).solve_all(boards)


def lengths(boards: BoardsLike, **options: Unpack[Options]) -> NDArray[np.int16]:
    """The optimal length of each board, or -1 where it cannot reach the goal.

    `boards` has the shape `(n, rows, columns)` or `(n, cells)`. A faulty board raises `InputError`, which names its row.
    No length is unproven: if any board hits a limit, `LimitError` is raised at the end, with the others in `partial`.

    >>> lengths([[1, 2, 0, 3], [2, 1, 3, 0]])
    array([ 1, -1], dtype=int16)
    """
    return Solver(**options).lengths(boards)


def best_moves(boards: BoardsLike, **options: Unpack[Options]) -> NDArray[np.bool_]:
    """For each board, whether each of the moves `UDLR` starts an optimal solution. The shape is `(n, 4)`.

    They are the blank's moves, unless `notation="tile"`. The goal has none, nor has a board that cannot reach it.

    >>> best_moves([[1, 2, 0, 3]])
    array([[False, False, False,  True]])
    """
    return Solver(**options).best_moves(boards)


def estimate(boards: BoardsLike, heuristic: Heuristic = "pdb", **options: Unpack[SizeOption]) -> NDArray[Any]:
    """A heuristic's lower bound for each board. `"pdb"` gives -1 where the goal cannot be reached.

    The type is `int16`, or with tile costs `float64`.

    >>> estimate(["8 6 7/2 5 4/3 0 1"], "manhattan")
    array([21], dtype=int16)
    """
    return Solver(**options).estimate(boards, heuristic)


def goal(size: SizeLike, goal: BoardLike = "last") -> Tiles:
    """The goal of boards of a size, in the shape `(rows, columns)`.

    >>> goal("2x3", "first").tolist()
    [[0, 1, 2], [3, 4, 5]]
    """
    return Solver(goal=goal).goal(size)


def solvable(boards: BoardsLike, **options: Unpack[Options]) -> NDArray[np.bool_]:
    """Whether each board can reach the goal.

    >>> solvable([[1, 2, 0, 3], [2, 1, 3, 0]])
    array([ True, False])
    """
    return Solver(**options).solvable(boards)


def apply(boards: BoardsLike, moves: MovesLike, **options: Unpack[Options]) -> Tiles:
    """The boards after their moves: for each, the place of one move in `UDLR`, or a text of any number.

    An illegal move raises `InputError`, which names its row.

    >>> apply([[1, 2, 0, 3], [0, 1, 3, 2]], ["R", "RD"]).tolist()
    [[[1, 2], [3, 0]], [[1, 2], [3, 0]]]
    """
    return Solver(**options).apply(boards, moves)


def neighbours(boards: BoardsLike, **options: Unpack[Options]) -> tuple[Tiles, NDArray[np.bool_]]:
    """Each board after each of the moves `UDLR`, and whether that move is legal.

    The shapes are `(n, 4, rows, columns)` and `(n, 4)`. An illegal move leaves the board as it is.

    >>> neighbours([[1, 2, 0, 3]])[1]
    array([[ True, False, False,  True]])
    """
    return Solver(**options).neighbours(boards)


def check(boards: BoardsLike, moves: MovesLike, **options: Unpack[Options]) -> Verdicts:
    """Replays an answer for each board. The result has the command's fields as arrays: `status`, `length` and `error`.

    `optimal=True` adds `optimum`, `excess` and `wasted`, and tile costs add `cost`. A number that is not known is -1.

    >>> check([[1, 2, 0, 3]] * 3, ["R", "UDR", "U"], optimal=True).excess
    array([ 0,  2, -1])
    """
    return Solver(**options).check(boards, moves)


def scramble(
    size: SizeLike,
    count: int = 1,
    *,
    seed: int | None = None,
    walk: Moves | None = None,
    distance: Moves | None = None,
    **options: Unpack[HeuristicOption],
) -> Tiles:
    """Solvable boards of the shape `(count, rows, columns)`: the command's, for the same `seed`.

    They are uniform, or else the ends of random walks of `walk` moves, which may be a pair of the least and the most.
    With `distance`, each has exactly that optimal length; `NotUniformWarning` says if they are not uniform among those.
    If it is a pair, the boards take the distances from the least to the most in turn.

    >>> lengths(scramble("3x3", 2, seed=1, distance=20))
    array([20, 20], dtype=int16)
    """
    return Solver(**options).scramble(size, count, seed=seed, walk=walk, distance=distance)


def distances(size: SizeLike, *, max_depth: int | None = None, **options: Unpack[HeuristicOption]) -> Distribution:
    """Counts the states at each distance from the goal. Above 16 cells it needs `max_depth`.

    >>> distances("3x3").radius
    31
    """
    return Solver(**options).distances(size, max_depth=max_depth)


def layers(
    size: SizeLike, *, max_depth: int | None = None, **options: Unpack[HeuristicOption]
) -> Iterator[tuple[int, Tiles]]:
    """Every state once, as pairs of a distance and some boards at it, by ascending distance.

    A large layer comes in several chunks, each of at most 2**24 tiles.

    >>> [(distance, len(boards)) for distance, boards in layers("2x2")]
    [(0, 1), (1, 2), (2, 2), (3, 2), (4, 2), (5, 2), (6, 1)]
    """
    return Solver(**options).layers(size, max_depth=max_depth)
