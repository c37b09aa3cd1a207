"""The class that does all the work."""

import json
import secrets
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._boards import (
    MOVES,
    BoardLike,
    BoardsLike,
    MovesLike,
    SizeLike,
    Tiles,
    plain_board,
    plain_moves,
    size_text,
    stacked,
    whole_number,
)
from ._custom import CustomHeuristic, custom_heuristic
from ._engines import engine_for
from ._errors import InputError, LimitError, NotUniformWarning
from ._options import Heuristic, Options, plain_keywords
from ._progress import Reporter, result, results
from ._results import Distribution, Outcome, Verdicts, verdicts_of

Moves: TypeAlias = int | tuple[int, int]
"""A number of moves, or the least and the most."""

SEED_BITS = 64
MOST_MOVES = 1_000_000_000


class Solver:
    """The package's functions as methods, with one set of `Options`.

    Any threads may share one. It can be pickled, and used after a `fork`.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._keywords = plain_keywords(options)
        self._custom = custom_heuristic(options)
        self._progress = options.get("progress")
        # These check the options.
        self._reading()
        self._engine()

    def __repr__(self) -> str:
        return f"Solver({', '.join(f'{name}={value!r}' for name, value in self._keywords.items())})"

    def solve(self, board: BoardLike) -> Outcome:
        """As `slidetile.solve`."""
        plain = plain_board(board, self._keywords.get("blank"))
        if self._custom is None:
            row = result(self._engine().solve(plain, self._reading()), self._progress, 1)
        else:
            row = self._custom.solve(self._engine(), plain, self._reading(), self._progress)
        return Outcome(**json.loads(row))

    def solve_all(self, boards: BoardsLike) -> list[Outcome]:
        """As `slidetile.solve_all`."""
        stack = stacked(boards, self._keywords)
        if self._custom is not None:
            return self._solve_in_turn(stack, self._custom)
        rows = result(self._engine().solve_all(stack, self._reading()), self._progress, len(stack))
        return [Outcome(**json.loads(row)) for row in rows]

    def lengths(self, boards: BoardsLike) -> NDArray[np.int16]:
        """As `slidetile.lengths`."""
        if self._keywords.get("cost", "unit") != "unit":
            raise InputError("lengths has no tile costs: solve_all gives each board's cost")
        labels = self._label(boards, self._engine(optimal=True, all=False, best_moves=False))
        return _finished(labels["lengths"], labels["stopped"], labels["reason"])

    def best_moves(self, boards: BoardsLike) -> NDArray[np.bool_]:
        """As `slidetile.best_moves`."""
        labels = self._label(boards, self._engine(all=False, best_moves=True))
        stopped = labels["stopped"].repeat(MOVES)
        return _finished(labels["best_moves"].reshape(-1, MOVES), stopped, labels["reason"])

    def estimate(self, boards: BoardsLike, heuristic: Heuristic | None = None) -> NDArray[Any]:
        """As `slidetile.estimate`. Without a heuristic, it takes the solver's, or else `"pdb"`."""
        if heuristic is None:
            self._check_has_no_function()
        stack = stacked(boards, self._keywords)
        job = self._engine().estimate(stack, heuristic or self._keywords.get("heuristic", "pdb"), self._reading())
        return result(job, self._progress, len(stack))

    def goal(self, size: SizeLike) -> Tiles:
        """As `slidetile.goal`."""
        boards = self._reading().goal_board(size_text(size))
        return boards.squeeze(axis=0)

    def solvable(self, boards: BoardsLike) -> NDArray[np.bool_]:
        """As `slidetile.solvable`."""
        stack = stacked(boards, self._keywords)
        return result(self._engine().solvable(stack, self._reading()), self._progress, len(stack))

    def apply(self, boards: BoardsLike, moves: MovesLike) -> Tiles:
        """As `slidetile.apply`."""
        stack = stacked(boards, self._keywords)
        job = self._engine().apply(stack, plain_moves(moves, len(stack)), self._reading())
        return result(job, self._progress, len(stack))

    def neighbours(self, boards: BoardsLike) -> tuple[Tiles, NDArray[np.bool_]]:
        """As `slidetile.neighbours`."""
        stack = stacked(boards, self._keywords)
        ends, are_legal = result(self._engine().neighbours(stack, self._reading()), self._progress, len(stack))
        return ends.reshape(len(stack), MOVES, *stack.shape[1:]), are_legal.reshape(-1, MOVES)

    def check(self, boards: BoardsLike, moves: MovesLike, optimal: bool | None = None) -> Verdicts:
        """As `slidetile.check`. Without `optimal`, it takes the solver's."""
        optimal = self._keywords.get("optimal", False) if optimal is None else optimal
        stack = stacked(boards, self._keywords)
        engine = self._engine(optimal=optimal, all=False, best_moves=False)
        job = engine.check(stack, plain_moves(moves, len(stack)), self._reading())
        return verdicts_of(result(job, self._progress, len(stack)), self._keywords.get("cost", "unit"), optimal)

    def scramble(
        self,
        size: SizeLike,
        count: int = 1,
        *,
        seed: int | None = None,
        walk: Moves | None = None,
        distance: Moves | None = None,
    ) -> Tiles:
        """As `slidetile.scramble`."""
        if walk is not None and distance is not None:
            raise InputError("give walk or distance, not both")
        count = whole_number("count", count)
        seed = secrets.randbits(SEED_BITS) if seed is None else whole_number("seed", seed)
        if distance is None:
            moves = None if walk is None else _least_and_most("walk", walk)
            job = self._engine().scramble(size_text(size), count, seed, moves, self._reading())
            return result(job, self._progress, count)
        return self._boards_at(size_text(size), count, seed, *_least_and_most("distance", distance))

    def distances(self, size: SizeLike, *, max_depth: int | None = None) -> Distribution:
        """As `slidetile.distances`."""
        job = _native.count(size_text(size), _depth(max_depth), self._keywords)
        return Distribution(**result(job, self._progress, None, "states"))

    def layers(self, size: SizeLike, *, max_depth: int | None = None) -> Iterator[tuple[int, Tiles]]:
        """As `slidetile.layers`."""
        job = _native.list_layers(size_text(size), _depth(max_depth), self._keywords)
        yield from results(job, self._progress, None, "states")

    def _engine(self, **overrides: Any) -> _native.Engine:
        return engine_for(self._keywords | overrides)

    def _reading(self) -> _native.Reading:
        return _native.Reading(self._keywords)

    def _check_has_no_function(self) -> None:
        if self._custom is not None:
            raise InputError("a function as the heuristic is only for solve and solve_all")

    def _label(self, boards: BoardsLike, engine: _native.Engine) -> dict[str, Any]:
        self._check_has_no_function()
        stack = stacked(boards, self._keywords)
        return result(engine.label(stack, self._reading()), self._progress, len(stack))

    def _solve_in_turn(self, stack: NDArray[np.uint16], custom: CustomHeuristic) -> list[Outcome]:
        if "goals" in self._keywords:
            raise InputError("a function as the heuristic is not told the goal, so all boards must have the same")
        # This names any faulty row.
        result(self._engine().solvable(stack, self._reading()), None, None)
        reporter = Reporter(self._progress, len(stack), "boards")
        outcomes = []
        for position, board in enumerate(stack, 1):
            row = custom.solve(self._engine(), plain_board(board, None), self._reading(), None)
            outcomes.append(replace(Outcome(**json.loads(row)), id=str(position), position=position))
            reporter.report(position, [])
        reporter.finish()
        return outcomes

    def _boards_at(self, size: str, count: int, seed: int, least: int, most: int) -> Tiles:
        """The distances take turns, and each has a seed of its own."""
        span = most - least + 1
        turns = range(max(1, min(span, count)))
        drawn = []
        for turn in turns:
            share = (count - turn + span - 1) // span
            job = self._engine().boards_at(size, share, (seed + turn) % 2**SEED_BITS, least + turn, self._reading())
            boards, is_uniform = result(job, self._progress, share)
            if not is_uniform:
                message = f"these boards are not uniform among those at distance {least + turn}"
                warnings.warn(message, NotUniformWarning, 3)
            drawn.append(boards)
        mixed: Tiles = np.empty_like(drawn[0], shape=(count, *drawn[0].shape[1:]))
        for turn in turns:
            mixed[turn::span] = drawn[turn]
        return mixed


def _finished(labels: NDArray[Any], stopped: NDArray[np.bool_], reason: str | None) -> NDArray[Any]:
    """The labels, unless a limit `stopped` some of them."""
    if reason is None:
        return labels
    error = LimitError(reason)
    error.partial = np.ma.MaskedArray(labels, stopped)
    raise error


def _least_and_most(name: str, moves: Moves) -> tuple[int, int]:
    if isinstance(moves, tuple | list) and len(moves) != 2:
        raise InputError(f"{name} cannot be {moves}: give a number, or the least and the most")
    least, most = moves if isinstance(moves, tuple | list) else (moves, moves)
    if least > most:
        raise InputError(f"{name} cannot be {moves}: give the least moves first")
    return whole_number(name, least, MOST_MOVES), whole_number(name, most, MOST_MOVES)


def _depth(max_depth: int | None) -> int | None:
    return None if max_depth is None else whole_number("max_depth", max_depth)
