"""The keywords that every function takes."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._boards import BoardLike, BoardsLike, SizeLike, Tiles, is_many_boards, plain_board, size_text, stacked
from ._errors import InputError

Heuristic: TypeAlias = Literal["misplaced", "manhattan", "linear-conflict", "pdb"]
HeuristicFunction: TypeAlias = Callable[[Tiles], ArrayLike]
"""Takes boards of the shape `(n, rows, columns)`, and gives an estimate for each."""
Cost: TypeAlias = Literal["unit", "heavy", "inverse"]
Metric: TypeAlias = Literal["stm", "mtm"]
Progress: TypeAlias = bool | Callable[[int, int | None], object]
PathLike: TypeAlias = str | os.PathLike[str]


class CommonOptions(TypedDict, total=False):
    """The options that no function has an argument of its own for, apart from `goal`."""

    goal: BoardLike | BoardsLike | None
    """A name such as `"last"` (the default), `"first"` or `"top-row"`, or a board. That may have repeated tiles,
    and as text `?` for any tile. Many boards may also have a goal each."""
    blank: int | None
    """The number that stands for the blank in boards and goals. By default it is 0."""
    metric: Metric | None
    """The metric: a move is one tile (`"stm"`, the default), or one push of a line (`"mtm"`)."""
    cost: Cost | None
    """What it costs to move tile t: 1 (`"unit"`, the default), t (`"heavy"`) or 1/t (`"inverse"`)."""
    optimal: bool | None
    """Have `solve` prove its solution shortest, however large the board is. Have `check` find the optimum."""
    algorithm: Literal["auto", "idastar", "astar", "bfs", "fast"] | None
    partition: PathLike | None
    """The name of a partition, such as `"6-6-3"`, or a partition file."""
    tables: PathLike | None
    """The folder for tables. By default it is the command's."""
    no_build: bool | None
    """Raise `LimitError` where a table would have to be built."""
    no_mirror: bool | None
    prune: Literal["duplicates", "parent"] | None
    threads: int | None
    """By default, every core that the process may use."""
    memory: int | str | None
    """Bytes, or a size such as `"16G"`."""
    time_limit: float | None
    """Seconds for each board."""
    node_limit: int | None
    """Nodes generated for each board."""
    all: bool | None
    """Have `solve` list every optimal solution."""
    best_moves: bool | None
    """Have `solve` find every first move that starts one."""
    weight: float | None
    effort: int | None
    notation: Literal["blank", "tile", "number"] | None
    compact: bool | None
    dir: PathLike | None
    """A folder for the checkpoints of `distances` and `layers`, and for what does not fit in memory."""
    progress: Progress | None
    """`True` for a line on standard error, or a function of the boards done and their total, if that is known."""


class SizeOption(CommonOptions, total=False):
    size: SizeLike | None
    """The size of boards that do not show their rows. By default they take the goal's size, or are squares."""


class HeuristicOption(CommonOptions, total=False):
    heuristic: Heuristic | HeuristicFunction | None
    """A name, or for `solve` and `solve_all` a function that A* calls with many boards at a time."""
    admissible: bool | None
    """Your promise that the function never overestimates. Without it, no answer is called optimal."""
    batch_size: int | None
    """The boards that A* gathers for one call of the function. By default, 1024."""


class Options(SizeOption, HeuristicOption):
    """The command's flags as keywords. `None` means the default, and each function heeds those that bear on it."""


_NOT_FOR_ENGINE = ("progress", "admissible", "batch_size")

# Each makes text of an option that has several forms.
_AS_TEXT: dict[str, Callable[[Any], str]] = {
    "size": size_text,
    "partition": os.fspath,
    "tables": os.fspath,
    "dir": os.fspath,
    "memory": str,
}


def plain_keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, as the engine takes them."""
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"{name!r} is no option: the options are {', '.join(Options.__annotations__)}")
    given = {name: value for name, value in options.items() if value is not None and name not in _NOT_FOR_ENGINE}
    if callable(given.get("heuristic")):
        del given["heuristic"]
    plain: dict[str, Any] = {
        name: _AS_TEXT[name](value) if name in _AS_TEXT else value for name, value in given.items()
    }
    if "goal" not in plain:
        return plain
    goal = plain.pop("goal")
    if not is_many_boards(goal, plain.get("blank")):
        return plain | {"goal": plain_board(goal, plain.get("blank"))}
    try:
        return plain | {"goals": stacked(goal, plain)}
    except InputError as error:
        raise InputError(f"in the goals: {error}") from None
