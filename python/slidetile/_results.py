"""The results that are more than an array."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from ._boards import Tiles
from ._options import Cost, Metric

Verdicts: TypeAlias = "np.recarray[Any, Any]"
"""A record for each answer. A field is an array, as `verdicts.status` or `verdicts["status"]`."""

UNKNOWN = -1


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
    """Whether the solution is proven shortest, or with tile costs cheapest."""
    lower_bound: float | None
    """No solution is shorter, or cheaper. Like the other amounts, it is an `int` if it is whole."""
    expected: float | None
    algorithm: str | None
    heuristic: str | None
    partition: str | None
    initial_estimate: float | None
    generated: int
    expanded: int
    seconds: float
    solutions: list[str] | None
    """With `all=True`, every optimal solution."""
    iterations: list[dict[str, float]] | None
    """The `bound` and the nodes `generated` of each pass of IDA*."""
    weight: float
    position: int
    version: int
    best_moves: str | None
    """With `best_moves=True`, every first move that starts an optimal solution, in the order `UDLR`."""
    metric: Metric = "stm"
    """The metric of the lengths. In either metric, `moves` has a letter for each tile that slides."""
    cost: float | None = None
    """What the solution costs."""
    cost_kind: Cost = "unit"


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


def verdicts_of(records: list[dict[str, Any]], cost: Cost, has_optimum: bool) -> Verdicts:
    """The engine's records as one array. A number that is not known is -1."""
    amount = np.float64 if cost == "inverse" else np.int64
    types: dict[str, Any] = {"status": "U7", "length": np.int64, "error": object}
    if has_optimum:
        types |= {"optimum": amount, "excess": amount, "wasted": object}
    if cost != "unit":
        types["cost"] = amount
    verdicts: Verdicts = np.recarray(len(records), list(types.items()))
    for name, kind in types.items():
        absent = None if kind is object else UNKNOWN
        values = (absent if record[name] is None else record[name] for record in records)
        verdicts[name] = np.fromiter(values, kind, len(records))
    return verdicts
