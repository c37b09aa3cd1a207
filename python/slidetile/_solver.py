"""The class that does all the work."""

import json
import secrets
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._boards import BoardLike, BoardsLike, SizeLike, Tiles, board_text, size_text, stacked, whole_number
from ._engines import engine_for
from ._errors import InputError, NotUniformWarning
from ._options import Heuristic, Options, plain_keywords
from ._progress import Listener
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
        # This checks the options.
        self._engine()

    def __repr__(self) -> str:
        return f"Solver({', '.join(f'{name}={value!r}' for name, value in self._keywords.items())})"

    def solve(self, board: BoardLike) -> Outcome:
        """As `slidetile.solve`."""
        with Listener(self._progress, 1) as listener:
            return Outcome(**json.loads(self._engine().solve(board_text(board), listener)))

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
        stack = self._stack(boards)
        with Listener(self._progress, len(stack)) as listener:
            return self._engine().estimate(stack, heuristic or self._keywords.get("heuristic", "pdb"), listener)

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
        with Listener(self._progress, count) as listener:
            if distance is None:
                return self._engine().scramble(size_text(size), count, seed, _walk_range(walk), listener)
            distance = whole_number("distance", distance)
            boards, is_uniform = self._engine().boards_at(size_text(size), count, seed, distance, listener)
        if not is_uniform:
            warnings.warn(f"these boards are not uniform among those at distance {distance}", NotUniformWarning, 2)
        return boards

    def distances(self, size: SizeLike, *, max_depth: int | None = None) -> Distribution:
        """As `slidetile.distances`."""
        with Listener(self._progress, None, "states") as listener:
            return Distribution(**_native.count(size_text(size), _depth(max_depth), self._keywords, listener))

    def layers(self, size: SizeLike, *, max_depth: int | None = None) -> Iterator[tuple[int, Tiles]]:
        """As `slidetile.layers`."""
        stream = _native.LayerStream(size_text(size), _depth(max_depth), self._keywords)
        try:
            with Listener(self._progress, None, "states") as listener:
                while (chunk := stream.next(listener)) is not None:
                    yield chunk
        finally:
            stream.close()

    def _engine(self, **overrides: Any) -> _native.Engine:
        return engine_for(self._keywords | overrides)

    def _stack(self, boards: BoardsLike) -> NDArray[np.uint16]:
        return stacked(boards, self._keywords.get("size"), self._keywords.get("goal"))

    def _label(self, boards: BoardsLike, engine: _native.Engine) -> tuple[NDArray[np.int16], NDArray[np.bool_]]:
        stack = self._stack(boards)
        with Listener(self._progress, len(stack)) as listener:
            return engine.label(stack, listener)


def _walk_range(walk: Walk | None) -> tuple[int, int] | None:
    if walk is None:
        return None
    least, most = walk if isinstance(walk, tuple | list) else (walk, walk)
    if least > most:
        raise InputError(f"walk cannot be {walk}: give the least moves first")
    return whole_number("walk", least, LONGEST_WALK), whole_number("walk", most, LONGEST_WALK)


def _depth(max_depth: int | None) -> int | None:
    return None if max_depth is None else whole_number("max_depth", max_depth)
