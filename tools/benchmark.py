#!/usr/bin/env python3
"""Times the command, alone or in turn with another build of it.

    tools/benchmark.py fifteen 3x4 sparse fast
    tools/benchmark.py --baseline ../other/target/release/slidetile --rounds 5 fifteen

Each figure is for a whole process: its median time over the rounds, and its peak resident memory.
The ratio is the median of each round's own, so that a machine whose speed drifts is fair to both.
Each build has a table folder of its own. Work on published instances needs --data.
"""

import argparse
import dataclasses
import functools
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

THREADS = 2
BYTES_A_KIBIBYTE = 1024
BYTES_A_MEGABYTE = 1e6
A_BILLION = 1e9
NODE_LIMIT = 100_000_000
HARD_MEMORY = "12G"
# A uniformly random board, which takes some hundred million nodes.
LONG_BOARD = "12 9 15 2 11/0 22 10 21 5/20 14 16 19 24/4 1 6 23 17/8 18 7 3 13"
RECTANGLES_SEED = 11
SCRAMBLE_DISTANCES = (15, 20, 22, 24, 25, 26, 28, 30, 40, 50, 60)
MULTI_TILE = ("--metric", "mtm")
# This board needs 43 multi-tile moves, as many as any 4x4.
TRANSPOSED = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0"
# The exit code of a batch in which a board hit a limit.
LIMIT_CODE = 4
# Two ranks on this host, over shared memory.
MPIRUN = "mpirun -n 2 --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo --mca pml ob1"
# For each size, the number of random boards that `fast` is timed on.
FAST_BOARDS = {"10x10": 30, "20x20": 20, "100x100": 4, "2x60": 10, "3x40": 10, "3x100": 4}
FAST_LARGEST = {"2x255": 2, "255x255": 1}
# For each published file of large boards, a high effort and the boards that it is timed on.
FAST_FILES = {"korf-felner50.txt": (8, 50), "deepcubea-6x6.txt": (10, 10), "deepcubea-7x7.txt": (12, 10)}
PUBLISHED_BOARDS = 50
# Each is a size, a number of random boards, and their goal.
PARTIAL_GOALS = [
    ("4x4", 1000, "top-row"),
    ("4x4", 1000, "fringe"),
    ("4x4", 1000, "rows"),
    ("5x5", 1000, "top-row"),
    ("6x6", 100, "top-row"),
]
SEVEN_TILES = "1 2 3 4 5/6 7 ? ? ?/? ? ? ? ?/? ? ? ? ?/? ? ? ? ?"


@dataclass
class Ran:
    seconds: float
    megabytes: float
    # The output is left in a file, since a child's peak memory starts at that of this script.
    output: Path
    # Another figure that the work reports, such as a length.
    figure: float = 0

    def lines(self) -> list[str]:
        return self.output.read_text().splitlines()

    def mean(self, field: str) -> float:
        """The mean of a field of JSON rows."""
        return statistics.mean(float(json.loads(line)[field]) for line in self.lines())


@dataclass
class Build:
    """A binary, and the folder that it works in."""

    binary: Path
    folder: Path

    def time(self, *words: object, codes: tuple[int, ...] = (0,)) -> Ran:
        """Times a process, and reads the peak resident memory of its largest part."""
        command = [str(word) for word in words]
        path = self.folder / "output"
        with path.open("w") as output:
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=output)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        if os.waitstatus_to_exitcode(status) not in codes:
            sys.exit(f"failed: {' '.join(command)}")
        return Ran(seconds, usage.ru_maxrss * BYTES_A_KIBIBYTE / BYTES_A_MEGABYTE, path)

    def run(self, *words: object, codes: tuple[int, ...] = (0,)) -> Ran:
        return self.time(self.binary, *words, "--quiet", "--threads", THREADS, codes=codes)

    def run_as_ranks(self, *words: object) -> Ran:
        root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        return self.time(*MPIRUN.split(), *root, self.binary, *words, "--quiet", "--threads", 1)

    def fresh(self) -> Path:
        """A path at which there is nothing."""
        path = self.folder / "scratch"
        shutil.rmtree(path, ignore_errors=True)
        return path

    def tables(self, *flags: object) -> list[object]:
        """Builds tables unless they are there, and gives the flags that find them."""
        folder: list[object] = ["--tables", self.folder / "tables"]
        self.run("pdb", "build", *flags, *folder)
        return folder

    def optimal(self, size: str, goal: str) -> list[object]:
        """Its best flags for a proof, with their tables built."""
        usage = subprocess.run([self.binary, "solve", "--help"], capture_output=True, text=True, check=True)
        board = ["--size", size, "--goal", goal]
        if "--optimal" in usage.stdout:
            flags = ["--optimal", *self.tables(*board, "--partition", "auto")]
        else:
            partition = ["--partition", "5x5-all"] if size == "5x5" else []
            flags = ["--algorithm", "idastar", *partition, *self.tables(*board, *partition)]
        return [*flags, "--memory", HARD_MEMORY]

    def scramble(self, size: object, count: int, *flags: object, seed: int = 1) -> Path:
        ran = self.time(self.binary, "scramble", size, "--count", count, "--seed", seed, *flags)
        return ran.output.replace(self.folder / "boards.txt")


@dataclass
class Work:
    name: str
    do: Callable[[Build], Ran]
    # The words for the figure of its runs, if they have one.
    unit: str = ""
    decimals: int = 0
    # The runs that make one round, whose mean counts.
    steps: int = 1
    # Other work to set it beside. The baseline does that, or if there is none, the same build.
    rival: Callable[[Build], Ran] | None = None


class Suites:
    """Each public method is a suite."""

    def __init__(self, data: Path | None) -> None:
        self._data = data

    def _file(self, name: str) -> Path | None:
        if self._data is None:
            print(f"{name} is left out, since there is no --data", file=sys.stderr)
            return None
        return self._data / name

    def _published(self, name: str, *flags: object) -> Iterator[Work]:
        """Solves a file that gives its lengths. `batch` fails if it finds others."""
        if path := self._file(name):
            yield Work(name, lambda build: build.run("batch", path, *flags, *build.tables("--goal", "first", *flags)))

    def _fast_published(self, name: str, count: int, *flags: object) -> Iterator[Work]:
        if path := self._file(name):
            yield fast_solutions(name, count, lambda _: path, *flags)

    def _checked(self, size: str, ran: Ran, folder: str = "distances") -> Ran:
        """Compares a count's layers with the published ones, if those are at hand."""
        if self._data is not None:
            lines = (self._data / folder / f"{size}.txt").read_text().splitlines()
            published = [line.replace(" ", ",") for line in lines if not line.startswith("#")]
            _header, *found = (line.removesuffix(",mtm") for line in ran.lines())
            if not found or found != published[: len(found)]:
                sys.exit(f"the layers of the {size} differ from the published ones")
        return ran

    def _count(self, build: Build, size: str, *flags: object) -> Ran:
        return self._checked(size, build.run("distances", size, "--format", "csv", *flags))

    def fifteen(self) -> Iterator[Work]:
        yield Work("build 7-8", lambda build: build.run("pdb", "build", "--tables", build.fresh()))
        for name in ("korf100.txt", "antipodes80.txt"):
            if path := self._file(name):
                yield Work(name, functools.partial(solve_fifteens, path=path))
        yield Work("10,000 random 4x4", lambda build: build.run(*random_fifteens(build)))
        yield Work("the same, tables just copied by cp", with_copied_tables)

    def nine(self) -> Iterator[Work]:
        """The partition 9-6, each time beside the default."""
        nine = ("--partition", "9-6")

        def build_afresh(build: Build, flags: tuple[str, ...] = ()) -> Ran:
            return build.run("pdb", "build", *flags, "--tables", build.fresh())

        def random(build: Build, flags: tuple[str, ...] = ()) -> Ran:
            return solve_fifteens(build, build.scramble(4, 100_000, "--goal", "first"), flags)

        if path := self._file("antipodes80.txt"):
            hard = functools.partial(solve_fifteens, path=path)
            yield Work("antipodes80.txt, 9-6", functools.partial(hard, flags=nine), rival=hard)
        yield Work("100,000 random 4x4, 9-6", functools.partial(random, flags=nine), rival=random)
        yield Work("build 9-6", functools.partial(build_afresh, flags=nine), rival=build_afresh)

    def export(self) -> Iterator[Work]:
        def do(build: Build, *flags: object) -> Ran:
            _, folder = build.tables()
            (table,) = Path(str(folder)).glob("4x4-8tiles-*.pdb")
            return build.run("pdb", "export", table, build.folder / "table.npy", "--force", *flags)

        yield Work("export the 4x4's 8-tile table", do)
        yield Work("the same in 100 MiB", lambda build: do(build, "--memory", "100M"))

    def scrambles(self) -> Iterator[Work]:
        def do(build: Build, distance: int) -> Ran:
            tables = build.tables("--partition", "7-8")
            return build.run("scramble", 4, "--count", 100, "--distance", distance, "--seed", 2, *tables)

        for distance in SCRAMBLE_DISTANCES:
            yield Work(f"100 4x4 at distance {distance}", functools.partial(do, distance=distance))

    def eight(self) -> Iterator[Work]:
        def do(build: Build) -> Ran:
            return build.run("batch", build.scramble(3, 1_000_000), "--tables", build.fresh())

        yield Work("a million random 3x3, no tables yet", do)

    def node_time(self) -> Iterator[Work]:
        """The builds stop at the same limit, but may find solutions after different counts."""
        if self._data is None:
            sys.exit("this suite needs --data")
        path = self._data / "korf-felner-easy10.txt"
        partition = ["--partition", "6-6-6-6"]

        def do(build: Build) -> Ran:
            flags = [*partition, "--node-limit", NODE_LIMIT, *build.tables("--goal", "first", *partition)]
            ran = build.run("batch", path, "--format", "json", *flags, codes=(0, LIMIT_CODE))
            ran.seconds *= A_BILLION / (ran.mean("generated") * len(ran.lines()))
            return ran

        yield Work("a billion nodes on 5x5, 6-6-6-6", do)

    def twentyfour(self) -> Iterator[Work]:
        size = ["--size", "5x5", "--goal", "first"]
        yield Work("build 6-6-6-6", lambda build: build.run("pdb", "build", *size, "--tables", build.fresh()))
        yield walked_twentyfours("6-6-6-6")
        yield walked_twentyfours("5x5-small")

    def twentyfour_large(self) -> Iterator[Work]:
        yield walked_twentyfours("5x5-large")
        yield from self._published("korf-felner-easy10.txt", "--partition", "5x5-large")

    def _proven(self, name: str) -> Work:
        if self._data is None:
            sys.exit("this suite needs --data")
        path = self._data / name
        return Work(name, lambda build: build.run("batch", path, *build.optimal("5x5", "first")))

    def easy_ten(self) -> Iterator[Work]:
        yield self._proven("korf-felner-easy10.txt")

    def middle_ten(self) -> Iterator[Work]:
        yield self._proven("korf-felner-middle10.txt")

    def hard_four(self) -> Iterator[Work]:
        yield self._proven("korf-felner-hard4.txt")

    def rectangles(self) -> Iterator[Work]:
        yield proofs("3x6", 50)
        yield proofs("4x5", 20)

    def long_board(self) -> Iterator[Work]:
        def solve(build: Build) -> list[object]:
            return ["solve", LONG_BOARD, "--goal", "first", *build.optimal("5x5", "first")]

        yield Work("one long 5x5", lambda build: build.run(*solve(build)))
        yield Work("the same, with checkpoints", lambda build: build.run(*solve(build), "--dir", build.fresh()))
        yield Work("the same, on two ranks", lambda build: build.run_as_ranks(*solve(build)))

    def textbook(self) -> Iterator[Work]:
        yield searches("100,000 random 3x3", 3, 100_000, "", "")
        yield searches("BFS, 500 random 3x3", 3, 500, "", "--algorithm bfs")
        yield searches("A*, 2,000 walks on 10x10", 10, 2000, "--walk 36..40", "--algorithm astar")
        yield searches("IDA*, 2,000 walks on 10x10", 10, 2000, "--walk 36..40", "--algorithm idastar")
        yield searches("IDA* with manhattan, 200 random 3x4", "3x4", 200, "", "--heuristic manhattan")

    def small_count(self) -> Iterator[Work]:
        yield Work("count 3x4", lambda build: self._count(build, "3x4"))

    def large_count(self) -> Iterator[Work]:
        yield Work("count 2x7", lambda build: self._count(build, "2x7"))

    def tight_count(self) -> Iterator[Work]:
        yield Work("count 2x7 in 2 GiB", lambda build: self._count(build, "2x7", "--memory", "2G"))

    def disk_count(self) -> Iterator[Work]:
        flags = ["--memory", "1G", "--dir"]
        yield Work("count 2x7 through files", lambda build: self._count(build, "2x7", *flags, build.fresh()))

    def partial(self) -> Iterator[Work]:
        """Random boards to partial goals. The 4x4's are beside the whole goal."""

        def solve(build: Build, size: str, count: int, goal: str) -> Ran:
            tables = build.tables("--size", size, "--goal", goal)
            return build.run("batch", build.scramble(size, count), "--goal", goal, *tables)

        def build_afresh(build: Build, size: str, goal: str) -> Ran:
            return build.run("pdb", "build", "--size", size, "--goal", goal, "--tables", build.fresh())

        whole = functools.partial(solve, size="4x4", count=1000, goal="last")
        for size, count, goal in PARTIAL_GOALS:
            yield Work(f"build for the {size}'s {goal}", functools.partial(build_afresh, size=size, goal=goal))
            do = functools.partial(solve, size=size, count=count, goal=goal)
            yield Work(f"{count} random {size} to {goal}", do, rival=whole if size == "4x4" else None)

    def partial_count(self) -> Iterator[Work]:
        """Beside the 2x7, which has as many states."""

        def do(build: Build) -> Ran:
            ran = build.run("distances", "5x5", "--goal", SEVEN_TILES, "--format", "csv")
            return self._checked("5x5-seven-tiles", ran, "partial-goals")

        yield Work("count the 5x5's seven tiles", do, rival=functools.partial(self._count, size="2x7"))

    def costs(self) -> Iterator[Work]:
        """Each run starts from an empty folder of tables."""

        def do(build: Build, path: Path, cost: str) -> Ran:
            ran = build.run("batch", path, "--cost", cost, "--format", "json", "--tables", build.fresh())
            ran.figure = ran.mean("cost") * len(ran.lines())
            return ran

        for name, cost in [("korf100-heavy.txt", "heavy"), ("korf100.txt", "inverse")]:
            if path := self._file(name):
                yield Work(f"{name}, {cost}", functools.partial(do, path=path, cost=cost), "in all", decimals=6)

    def sparse(self) -> Iterator[Work]:
        yield Work("count 4x4 to depth 27", lambda build: self._count(build, "4x4", "--max-depth", 27))
        yield Work("count 5x5 to depth 23", lambda build: self._count(build, "5x5", "--max-depth", 23))

    def multi_tile_count(self) -> Iterator[Work]:
        """Each beside the single-tile count."""

        def do(build: Build, size: str) -> Ran:
            return self._checked(size, build.run("distances", size, "--format", "csv", *MULTI_TILE), "multi-tile")

        for size in ["3x4", "2x7"]:
            single_tile = functools.partial(self._count, size=size)
            yield Work(f"count {size} in pushes", functools.partial(do, size=size), rival=single_tile)

    def multi_tile(self) -> Iterator[Work]:
        yield Work("build the 4x4's", lambda build: build.run("pdb", "build", *MULTI_TILE, "--tables", build.fresh()))
        yield pushed("4x4")
        yield pushed("3x5")
        yield pushed("2x8")
        yield Work("a 43-move board", lambda build: build.run("solve", TRANSPOSED, *multi_tile_flags(build, "4x4")))

    def multi_tile_ratio(self) -> Iterator[Work]:
        """Beside 5,000 boards in single-tile moves."""
        yield dataclasses.replace(pushed("4x4"), rival=lambda build: build.run(*random_fifteens(build, 5000)))

    def fast(self) -> Iterator[Work]:
        for name in FAST_FILES:
            yield from self._fast_published(name, PUBLISHED_BOARDS)
        for size, count in FAST_BOARDS.items():
            yield fast_random(size, count)

    def fast_largest(self) -> Iterator[Work]:
        for size, count in FAST_LARGEST.items():
            yield fast_random(size, count)

    def fast_effort(self) -> Iterator[Work]:
        for name, (effort, count) in FAST_FILES.items():
            yield from self._fast_published(name, count, "--effort", effort)

    def mpi(self) -> Iterator[Work]:
        count = ["distances", "2x7", "--format", "csv"]
        yield Work("10,000 random 4x4, two ranks", lambda build: build.run_as_ranks(*random_fifteens(build)))
        yield Work("count 2x7, two ranks", lambda build: self._checked("2x7", build.run_as_ranks(*count)))


SUITES: dict[str, Callable[[Suites], Iterator[Work]]] = {
    "fifteen": Suites.fifteen,
    "nine": Suites.nine,
    "export": Suites.export,
    "scrambles": Suites.scrambles,
    "eight": Suites.eight,
    "node-time": Suites.node_time,
    "twentyfour": Suites.twentyfour,
    "twentyfour-large": Suites.twentyfour_large,
    "easy-ten": Suites.easy_ten,
    "middle-ten": Suites.middle_ten,
    "hard-four": Suites.hard_four,
    "rectangles": Suites.rectangles,
    "long-board": Suites.long_board,
    "textbook": Suites.textbook,
    "3x4": Suites.small_count,
    "2x7": Suites.large_count,
    "2x7-tight": Suites.tight_count,
    "2x7-disk": Suites.disk_count,
    "sparse": Suites.sparse,
    "partial": Suites.partial,
    "partial-count": Suites.partial_count,
    "costs": Suites.costs,
    "mtm": Suites.multi_tile,
    "mtm-ratio": Suites.multi_tile_ratio,
    "mtm-count": Suites.multi_tile_count,
    "fast": Suites.fast,
    "fast-largest": Suites.fast_largest,
    "fast-effort": Suites.fast_effort,
    "mpi": Suites.mpi,
}


def solve_fifteens(build: Build, path: Path, flags: tuple[str, ...] = ()) -> Ran:
    """Solves a file with the tables of both ends built. Each partition has a folder of its own."""
    partition = flags or ("--partition", "7-8")
    folder = ("--tables", build.folder / partition[-1])
    build.run("pdb", "build", *partition, *folder)
    return build.run("batch", path, *flags, *folder)


def random_fifteens(build: Build, count: int = 10_000) -> list[object]:
    """The arguments that solve them, with the folder of tables last."""
    return ["batch", build.scramble(4, count, "--goal", "first"), *build.tables("--partition", "7-8")]


def multi_tile_flags(build: Build, size: str) -> list[object]:
    return [*MULTI_TILE, *build.tables("--size", size, *MULTI_TILE)]


def pushed(size: str) -> Work:
    def do(build: Build) -> Ran:
        ran = build.run("batch", build.scramble(size, 100), "--format", "json", *multi_tile_flags(build, size))
        ran.figure = ran.mean("generated")
        return ran

    return Work(f"100 random {size} in pushes", do, unit="nodes a board")


def with_copied_tables(build: Build) -> Ran:
    *arguments, folder = random_fifteens(build)
    copy = build.fresh()
    subprocess.run(["cp", "-r", str(folder), copy], check=True)
    return build.run(*arguments, copy)


def walked_twentyfours(partition: str) -> Work:
    def do(build: Build) -> Ran:
        boards = build.scramble(5, 24, "--goal", "first", "--walk", 160)
        tables = build.tables("--goal", "first", "--partition", partition)
        ran = build.run("batch", boards, "--partition", partition, "--format", "json", *tables)
        ran.figure = ran.mean("generated")
        return ran

    return Work(f"24 walks on 5x5, {partition}", do, unit="nodes a board")


def proofs(size: str, count: int) -> Work:
    def do(build: Build) -> Ran:
        boards = build.scramble(size, count, seed=RECTANGLES_SEED)
        return build.run("batch", boards, *build.optimal(size, "last"))

    return Work(f"{count} random {size}, proven", do)


def searches(name: str, size: object, count: int, scramble_flags: str, search_flags: str) -> Work:
    def do(build: Build) -> Ran:
        boards = build.scramble(size, count, *scramble_flags.split())
        return build.run("batch", boards, *search_flags.split(), *build.tables("--size", 3))

    return Work(name, do)


def fast_solutions(name: str, count: int, file_of: Callable[[Build], Path], *flags: object) -> Work:
    """Each step solves the next of a file's first boards, in a process of its own."""
    indices = defaultdict[Path, Iterator[int]](lambda: itertools.cycle(range(count)))

    def do(build: Build) -> Ran:
        lines = file_of(build).read_text().splitlines()
        comments = [line for line in lines if line.startswith("#")]
        boards = [line for line in lines if not line.startswith("#")]
        path = build.folder / "board.txt"
        path.write_text("\n".join([*comments, boards[next(indices[build.folder])]]))
        tables = ["--tables", build.folder / "tables"]
        ran = build.run("solve", "--file", path, "--algorithm", "fast", "--format", "json", *tables, *flags)
        ran.figure = ran.mean("length")
        return ran

    return Work(f"fast {name}, each of {count}", do, unit="moves a board", decimals=1, steps=count)


def fast_random(size: str, count: int) -> Work:
    return fast_solutions(size, count, lambda build: build.scramble(size, count))


def measure(work: Work, builds: list[Build], rounds: int) -> list[list[Ran]]:
    """Each build's runs. The builds take turns at going first."""
    tasks = [functools.partial(work.do, build) for build in builds]
    if work.rival is not None:
        tasks[1:] = [functools.partial(work.rival, builds[-1])]
    runs: list[list[Ran]] = [[] for _ in tasks]
    turns = list(zip(tasks, runs))
    for _ in range(rounds * work.steps):
        for task, own_runs in turns:
            own_runs.append(task())
        turns.reverse()
    return runs


def seconds_by_round(work: Work, runs: list[Ran]) -> list[float]:
    rounds = (runs[first : first + work.steps] for first in range(0, len(runs), work.steps))
    return [statistics.mean(ran.seconds for ran in steps) for steps in rounds]


def columns(work: Work, runs: list[Ran]) -> str:
    seconds = statistics.median(seconds_by_round(work, runs))
    megabytes = max(ran.megabytes for ran in runs)
    return f"{seconds:9.3f} s {megabytes:6.0f} MB"


def line(work: Work, ours: list[Ran], baseline: list[Ran] | None = None) -> str:
    text = f"{work.name:36} {columns(work, ours)}"
    if baseline is not None:
        pairs = zip(seconds_by_round(work, ours), seconds_by_round(work, baseline))
        ratios = [own / other for own, other in pairs]
        text += f"  baseline {columns(work, baseline)}"
        text += f"  ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    if work.unit:
        text += f"  {statistics.mean(ran.figure for ran in ours):,.{work.decimals}f} {work.unit}"
        if baseline is not None and work.rival is None:
            text += f" (baseline {statistics.mean(ran.figure for ran in baseline):,.{work.decimals}f})"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--binary", type=Path, default=Path("target/release/slidetile"), help="the build to time")
    parser.add_argument("--baseline", type=Path, help="another build, to time in turn with it")
    parser.add_argument("--data", type=Path, help="the folder of published instances and counts")
    parser.add_argument("--folder", type=Path, default=Path("target/benchmark"), help="keeps the tables")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    builds = [Build(arguments.binary.resolve(), arguments.folder / "ours")]
    if arguments.baseline is not None:
        builds.append(Build(arguments.baseline.resolve(), arguments.folder / "baseline"))
    for build in builds:
        if not build.binary.is_file():
            parser.error(f"there is no build at {build.binary}")
        build.folder.mkdir(parents=True, exist_ok=True)

    suites = Suites(arguments.data)
    for name in arguments.suites:
        for work in SUITES[name](suites):
            print(line(work, *measure(work, builds, arguments.rounds)), flush=True)


if __name__ == "__main__":
    main()
