#!/usr/bin/env python3
"""Times the installed Python package, in turn with the command on the same boards.

    pip install . && tools/benchmark_python.py --rounds 5

The figures of labels are for a whole process, as in benchmark.py, so Python's include its start and NumPy's.
Those of single calls are medians, within one process.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import slidetile
from benchmark import THREADS, Build, Ran, Work, line
from numpy.typing import NDArray

MANY_BOARDS = 100_000
FEW_BOARDS = 10_000
STATES_OF_3X4 = 239_500_800
STEPPED_BOARDS = 1_000_000
SEARCHED_BOARDS = 10
SEARCHED_DISTANCE = 40
SIDE = 4
MICROSECONDS_A_SECOND = 1e6


def python(build: Build, statement: str) -> Ran:
    tables = str(build.tables()[1])
    start = f"import slidetile; solver = slidetile.Solver(threads={THREADS}, tables={tables!r})"
    return build.time(sys.executable, "-c", f"{start}; {statement}")


def label(function: str, count: int) -> Work:
    statement = f"solver.{function}(solver.scramble(4, {count}, seed=1))"
    return Work(f"{function} of {count:,} random 4x4", lambda build: python(build, statement))


def seconds_of(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def time_steps(rounds: int) -> None:
    solver = slidetile.Solver(threads=THREADS)
    boards = solver.scramble(SIDE, STEPPED_BOARDS, seed=1)
    moves = solver.neighbours(boards)[1].argmax(axis=1)
    calls: dict[str, Callable[[], object]] = {
        "apply": lambda: solver.apply(boards, moves),
        "solvable": lambda: solver.solvable(boards),
        "neighbours": lambda: solver.neighbours(boards),
    }
    for name, call in calls.items():
        seconds = statistics.median(seconds_of(call) for _ in range(rounds))
        print(f"{name} of {STEPPED_BOARDS:,} 4x4: {seconds:.3f} s")


class TimedManhattan:
    """Manhattan distance in NumPy, which adds up its own time."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._cells = np.arange(SIDE * SIDE)
        places = np.stack(np.divmod(self._cells, SIDE), axis=1)
        homes = np.roll(places, 1, axis=0)
        self._steps = np.abs(homes[:, None] - places).sum(axis=2)
        self._steps[0] = 0

    def __call__(self, boards: NDArray[Any]) -> NDArray[Any]:
        started = time.perf_counter()
        estimates: NDArray[Any] = self._steps[boards.reshape(len(boards), -1), self._cells].sum(axis=1)
        self.seconds += time.perf_counter() - started
        return estimates


def time_function(rounds: int) -> None:
    """The time of A* for each node, without that of its heuristic."""
    boards = slidetile.scramble(SIDE, SEARCHED_BOARDS, seed=1, distance=SEARCHED_DISTANCE)
    shares = []
    for _ in range(rounds):
        manhattan = TimedManhattan()
        started = time.perf_counter()
        outcomes = slidetile.solve_all(boards, heuristic=manhattan, admissible=True, threads=THREADS)
        seconds = time.perf_counter() - started - manhattan.seconds
        if any(outcome.length != SEARCHED_DISTANCE for outcome in outcomes):
            sys.exit("A* with a function found a wrong length")
        shares.append(seconds / sum(outcome.generated for outcome in outcomes))
    share = statistics.median(shares) * MICROSECONDS_A_SECOND
    print(f"A* with a function, the engine's share: {share:.2f} µs for each node generated")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, default=Path("target/release/slidetile"), help="the command")
    parser.add_argument("--folder", type=Path, default=Path("target/benchmark"), help="keeps the tables")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--calls", action="store_true", help="time single calls, in place of labels")
    arguments = parser.parse_args()
    if arguments.calls:
        time_steps(arguments.rounds)
        time_function(arguments.rounds)
        return
    build = Build(arguments.binary.resolve(), arguments.folder / "ours")
    build.folder.mkdir(parents=True, exist_ok=True)

    batch = Work("batch", lambda build: build.run("batch", build.scramble(4, MANY_BOARDS), *build.tables()))
    pairs = [(label("lengths", MANY_BOARDS), batch), (label("best_moves", FEW_BOARDS), label("lengths", FEW_BOARDS))]
    for work, other in pairs:
        turns: list[tuple[Work, list[Ran]]] = [(work, []), (other, [])]
        (_, runs), (_, other_runs) = turns
        for _ in range(arguments.rounds):
            for each, own_runs in turns:
                own_runs.append(each.do(build))
            turns.reverse()
        print(line(work, runs, other_runs).replace("baseline", other.name.split()[0]), flush=True)

    statement = f"assert sum(len(boards) for _, boards in solver.layers('3x4')) == {STATES_OF_3X4}"
    layers = Work("layers of the 3x4", lambda build: python(build, statement))
    print(line(layers, [layers.do(build) for _ in range(arguments.rounds)]))


if __name__ == "__main__":
    main()
