"""The results that are more than an array."""

from dataclasses import dataclass
from typing import Literal

from ._boards import Tiles
from ._options import Metric


@dataclass(frozen=True)
class Outcome:
    """The outcome for one board, with the fields of the command's results. A field that is absent is `None`."""

    id: str
    board: str
    goal: str
    size: str
    status: Literal["solved", "unsolvable", "limit"]
    error: str | None
    """Why, if it was not solved."""
    length: int | None
    moves: str | None
    """A solution. At a limit, the best that was found."""
    notation: str
    optimal: bool
    """Whether the length is proven shortest."""
    lower_bound: int | None
    """No solution is shorter."""
    expected: int | None
    algorithm: str | None
    heuristic: str | None
    partition: str | None
    initial_estimate: int | None
    generated: int
    expanded: int
    seconds: float
    solutions: list[str] | None
    """With `all=True`, every optimal solution."""
    iterations: list[dict[str, int]] | None
    """The `bound` and the nodes `generated` of each pass of IDA*."""
    weight: float
    position: int
    version: int
    best_moves: str | None
    """With `best_moves=True`, every first move that starts an optimal solution, in the order `UDLR`."""
    metric: Metric = "stm"
    """The metric of the lengths. In either metric, `moves` has a letter for each tile that slides."""


@dataclass(frozen=True, eq=False)
class Distribution:
    """The states at each distance from a goal."""

    layers: list[int]
    """The number of states at distance 0, 1, 2 and so on."""
    complete: bool
    """Whether every state was reached."""
    total: int
    radius: int | None
    """The greatest distance, if the count is complete."""
    mean: float | None
    """The mean distance, if the count is complete."""
    antipodes: Tiles
    """The farthest boards. There are none if `max_depth` was given."""
    metric: Metric = "stm"
    """The metric of the distances."""
