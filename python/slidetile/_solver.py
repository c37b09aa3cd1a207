"""The class that does all the work."""

import json
import secrets
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._boards import BoardLike, BoardsLike, SizeLike, Tiles, plain_board, size_text, stacked, whole_number
from ._engines import engine_for
from ._errors import InputError, NotUniformWarning
from ._options import Heuristic, Options, plain_keywords
from ._progress import result, results
from ._results import Distribution, Outcome

Walk: TypeAlias = int | tuple[int, int]

MOVES = 4
SEED_BITS = 64
LONGEST_WALK = 1_000_000_000


class Solver:
    """The package's functions as methods, with one set of `Options`.

    Any threads may share one. It can be pickled, and used after a `fork`.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._keywords = plain_keywords(options)
        self._progress = options.get("progress")
        # These check the options.
        self._reading()
        self._engine()

    def __repr__(self) -> str:
        return f"Solver({', '.join(f'{name}={value!r}' for name, value in self._keywords.items())})"

    def solve(self, board: BoardLike) -> Outcome:
        """As `slidetile.solve`."""
        job = self._engine().solve(plain_board(board, self._keywords.get("blank")), self._reading())
        return Outcome(**json.loads(result(job, self._progress, 1)))

    def lengths(self, boards: BoardsLike) -> NDArray[np.int16]:
        """As `slidetile.lengths`."""
        lengths, _ = self._label(boards, self._engine(optimal=True, all=False, best_moves=False))
        return lengths

    def best_moves(self, boards: BoardsLike) -> NDArray[np.bool_]:
        """As `slidetile.best_moves`."""
        _, best = self._label(boards, self._engine(all=False, best_moves=True))
        return best.reshape(-1, MOVES)

    def estimate(self, boards: BoardsLike, heuristic: Heuristic | None = None) -> NDArray[np.int16]:
        """As `slidetile.estimate`. Without a heuristic, it takes the solver's, or else `"pdb"`."""
        stack = stacked(boards, self._keywords)
        job = self._engine().estimate(stack, heuristic or self._keywords.get("heuristic", "pdb"), self._reading())
        return result(job, self._progress, len(stack))

    def scramble(
        self,
        size: SizeLike,
        count: int = 1,
        *,
        seed: int | None = None,
        walk: Walk | None = None,
        distance: int | None = None,
    ) -> Tiles:
        """As `slidetile.scramble`."""
        if walk is not None and distance is not None:
            raise InputError("give walk or distance, not both")
        count = whole_number("count", count)
        seed = secrets.randbits(SEED_BITS) if seed is None else whole_number("seed", seed)
        if distance is None:
            job = self._engine().scramble(size_text(size), count, seed, _walk_range(walk), self._reading())
            return result(job, self._progress, count)
        distance = whole_number("distance", distance)
        draw = self._engine().boards_at(size_text(size), count, seed, distance, self._reading())
        boards, is_uniform = result(draw, self._progress, count)
        if not is_uniform:
            warnings.warn(f"these boards are not uniform among those at distance {distance}", NotUniformWarning, 2)
        return boards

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

    def _label(self, boards: BoardsLike, engine: _native.Engine) -> tuple[NDArray[np.int16], NDArray[np.bool_]]:
        stack = stacked(boards, self._keywords)
        return result(engine.label(stack, self._reading()), self._progress, len(stack))


def _walk_range(walk: Walk | None) -> tuple[int, int] | None:
    if walk is None:
        return None
    least, most = walk if isinstance(walk, tuple | list) else (walk, walk)
    if least > most:
        raise InputError(f"walk cannot be {walk}: give the least moves first")
    return whole_number("walk", least, LONGEST_WALK), whole_number("walk", most, LONGEST_WALK)


def _depth(max_depth: int | None) -> int | None:
    return None if max_depth is None else whole_number("max_depth", max_depth)
