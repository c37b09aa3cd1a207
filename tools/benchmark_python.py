#!/usr/bin/env python3
"""Times the installed Python package, in turn with the command on the same boards.

    pip install . && tools/benchmark_python.py --rounds 5

Each figure is for a whole process, as in benchmark.py, so Python's include its start and NumPy's.
"""

import argparse
import sys
from pathlib import Path

from benchmark import THREADS, Build, Ran, Work, line

MANY_BOARDS = 100_000
FEW_BOARDS = 10_000
STATES_OF_3X4 = 239_500_800


def python(build: Build, statement: str) -> Ran:
    tables = str(build.tables()[1])
    start = f"import slidetile; solver = slidetile.Solver(threads={THREADS}, tables={tables!r})"
    return build.time(sys.executable, "-c", f"{start}; {statement}")


def label(function: str, count: int) -> Work:
    statement = f"solver.{function}(solver.scramble(4, {count}, seed=1))"
    return Work(f"{function} of {count:,} random 4x4", lambda build: python(build, statement))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, default=Path("target/release/slidetile"), help="the command")
    parser.add_argument("--folder", type=Path, default=Path("target/benchmark"), help="keeps the tables")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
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
