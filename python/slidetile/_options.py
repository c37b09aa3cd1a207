"""The keywords that every function takes."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

from ._boards import BoardLike, SizeLike, plain_board, size_text

Heuristic: TypeAlias = Literal["misplaced", "manhattan", "linear-conflict", "pdb"]
Metric: TypeAlias = Literal["stm", "mtm"]
Progress: TypeAlias = bool | Callable[[int, int | None], object]
PathLike: TypeAlias = str | os.PathLike[str]


class CommonOptions(TypedDict, total=False):
    """The options that no function has an argument of its own for."""

    goal: BoardLike | None
    """A name such as `"last"` (the default), `"first"` or `"top-row"`, or a board. That may have repeated tiles,
    and as text `?` for any tile."""
    blank: int | None
    """The number that stands for the blank in boards and goals. By default it is 0."""
    metric: Metric | None
    """The metric: a move is one tile (`"stm"`, the default), or one push of a line (`"mtm"`)."""
    optimal: bool | None
    """Have `solve` prove its solution shortest, however large the board is."""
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
    heuristic: Heuristic | None


class Options(SizeOption, HeuristicOption):
    """The command's flags as keywords. `None` means the default, and each function heeds those that bear on it."""


# Each makes text of an option that has several forms.
_AS_TEXT: dict[str, Callable[[Any], str]] = {
    "size": size_text,
    "partition": os.fspath,
    "tables": os.fspath,
    "dir": os.fspath,
    "memory": str,
}


def plain_keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, except `progress`, as the engine takes them."""
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"{name!r} is no option: the options are {', '.join(Options.__annotations__)}")
    given = {name: value for name, value in options.items() if value is not None and name != "progress"}
    if "goal" in given:
        given["goal"] = plain_board(given["goal"], given.get("blank"))
    return {name: _AS_TEXT[name](value) if name in _AS_TEXT else value for name, value in given.items()}
