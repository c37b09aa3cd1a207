"""Searches with a heuristic that is a Python function."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._boards import PlainBoard, Tiles, whole_number
from ._errors import InputError
from ._native import Engine, Reading
from ._options import HeuristicFunction, Options, Progress
from ._progress import results

DEFAULT_BATCH_SIZE = 1024


@dataclass(frozen=True)
class CustomHeuristic:
    function: HeuristicFunction
    is_admissible: bool
    batch_size: int

    def solve(self, engine: Engine, board: PlainBoard, reading: Reading, progress: Progress | None) -> str:
        """The board's row, as JSON. The function runs on this thread, and its exceptions pass through."""
        job = engine.solve_asking(board, reading, self.batch_size, self.is_admissible)
        with closing(results(job, progress, 1, "boards")) as items:
            while not isinstance(item := next(items), str):
                job.reply(self._estimates(item))
        return item

    def _estimates(self, boards: Tiles) -> NDArray[np.float64]:
        estimates = np.asarray(self.function(boards))
        if estimates.dtype.kind not in "biuf":
            raise InputError(f"the heuristic must give numbers, not {estimates.dtype}")
        if estimates.shape not in ((len(boards),), (len(boards), 1)):
            raise InputError(f"the heuristic must give the shape ({len(boards)},), not {estimates.shape}")
        return estimates.astype(np.float64).ravel()


def custom_heuristic(options: Options) -> CustomHeuristic | None:
    """The heuristic of some options, if it is a function."""
    function = options.get("heuristic")
    if not callable(function):
        return None
    if options.get("algorithm") == "idastar" or options.get("all"):
        raise InputError("a function as the heuristic is for A*, so not for idastar or all")
    is_admissible = bool(options.get("admissible"))
    if not is_admissible and (options.get("optimal") or options.get("best_moves")):
        raise InputError("a proof needs a heuristic that never overestimates: if yours is one, give admissible=True")
    batch_size = options.get("batch_size")
    batch_size = DEFAULT_BATCH_SIZE if batch_size is None else whole_number("batch_size", batch_size)
    return CustomHeuristic(function, is_admissible, batch_size)
