"""Exact labels for sliding-tile puzzles: optimal lengths, best moves and whole state spaces.

>>> import slidetile
>>> slidetile.solve("8 6 7/2 5 4/3 0 1").length
31
>>> boards = slidetile.scramble("3x3", 1000, seed=1)
>>> slidetile.lengths(boards).shape
(1000,)

0 is the blank, and a move names the way that the blank goes. Every function takes the `Options` as keywords, works on
all cores without the interpreter's lock, and stops on Ctrl-C.
"""

from ._errors import Error, InputError, LimitError, NotUniformWarning
from ._functions import (
    apply,
    best_moves,
    check,
    distances,
    estimate,
    goal,
    layers,
    lengths,
    neighbours,
    scramble,
    solvable,
    solve,
    solve_all,
)
from ._native import VERSION as _VERSION
from ._options import Options
from ._results import Distribution, Outcome
from ._solver import Solver

__version__ = _VERSION

__all__ = [
    "Distribution",
    "Error",
    "InputError",
    "LimitError",
    "NotUniformWarning",
    "Options",
    "Outcome",
    "Solver",
    "apply",
    "best_moves",
    "check",
    "distances",
    "estimate",
    "goal",
    "layers",
    "lengths",
    "neighbours",
    "scramble",
    "solvable",
    "solve",
    "solve_all",
]
