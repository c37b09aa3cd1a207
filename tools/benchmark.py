#!/usr/bin/env python3
"""Measures the command beside the single-thread yardsticks, in turn, and prints each ratio with its target.

    tools/benchmark.py --probes BUILT_PROBES --data PUBLISHED_DATA fifteen 3x4 sparse fast

The yardsticks are not part of this repository. BUILT_PROBES holds them, built with `target-cpu=native`, as `tables4`,
`tables5`, `distances12`, `distances14` and `beam`. Each figure is the median of --rounds rounds.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

PAIRS = "pair=1 p=2 q=2 be=7 ph=.6"
WEIGHTS = f"{PAIRS} l1=.86 l2=2.6 l3=11 l4=3.6 l5=5.6 l6=3.1 l7=5 l8=2.8"
# For each side: the boards to solve, the mean length to meet, and the yardstick's tuned arguments.
BEAMS = {
    5: (20, 110, f"W=130000 {PAIRS} g=.8 c=.15 l1=.67 l2=3.5 l3=4.2 l5=4.9 l6=3.8 l7=4.9 l8=2.1 rp=8 al=.32"),
    7: (20, 335, f"W=35000 {WEIGHTS} al=1 g=1.5 l2=3 l3=7 l5=5.2 rp=8"),
    10: (30, 1020, f"W=14000 {WEIGHTS} al=2 g=2.2 g1=1 ph1=.6 s=2 th=3.5"),
    20: (20, 8200, f"W=1600 {WEIGHTS} al=1.4 g=1.4 g1=.4 ph1=.95 s=2 th=2 heat=.7 m1=.45 l3=14"),
    100: (2, 930_000, "W=80 p=2 q=2 al=3 be=8 c=.15 ph=.8 s=1.6 th=2.5 cap=2 D=32 g1=1 heat=25 rp=250"),
}


@dataclass
class Ran:
    seconds: float
    megabytes: float
    out: str

    def figures(self, label: str) -> list[float]:
        return [float(number) for number in re.findall(rf"{label} ([\d.]+)", self.out)]

    def total(self, field: str) -> float:
        return float(sum(json.loads(line)[field] for line in self.out.splitlines()))


@dataclass
class Figure:
    work: str
    ours: float
    yardstick: float
    target: str
    megabytes: float


def run(*words: object) -> Ran:
    """Times a whole process, and reads the peak resident memory of its largest part."""
    with tempfile.TemporaryFile("w+") as out:
        started = time.perf_counter()
        process = subprocess.Popen([str(word) for word in words], stdout=out)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status != 0:
            sys.exit(f"failed: {words}")
        out.seek(0)
        return Ran(seconds, usage.ru_maxrss * 1024 / 1e6, out.read())


@dataclass
class Bench:
    binary: Path
    probes: Path
    data: Path
    work: Path
    tables: Path

    def ours(self, *words: object, threads: int = 2) -> Ran:
        return run(self.binary, *words, "--quiet", "--threads", threads)

    def ranks(self, *words: object) -> Ran:
        root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        local = "--oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo --mca pml ob1 -n 2"
        return run("mpirun", *root, *local.split(), self.binary, *words, "--quiet", "--threads", 1)

    def random_boards(self) -> Path:
        boards = run(self.binary, "scramble", 4, "--goal", "first", "--seed", 1, "--count", 10_000).out.splitlines()[1:]
        lines = [f"{number} {board.replace('/', ' ')}\n" for number, board in enumerate(boards, 1)]
        (self.work / "random.txt").write_text("# goal: first\n" + "".join(lines))
        return self.work / "random.txt"

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        return self.work / name

    def exact(self, size: str, ran: Ran) -> Ran:
        lines = (self.data / "distances" / f"{size}.txt").read_text().splitlines()
        published = [line.replace(" ", ",") for line in lines if not line.startswith("#")]
        found = ran.out.splitlines()[1:]
        if found != published[: len(found)] or len(found) < 20:
            sys.exit(f"the layers of the {size} differ from the published ones")
        return ran

    def count(self, size: str, *flags: object) -> Ran:
        return self.exact(size, self.ours("distances", size, "--format", "csv", *flags))

    def fifteen(self) -> Iterator[Figure]:
        tables = self.fresh("7-8")
        files = [self.data / "korf100.txt", self.data / "antipodes80.txt", self.random_boards()]
        build = self.ours("pdb", "build", "--tables", tables)
        probe = run(self.probes / "tables4", *files)
        yield Figure("build 7-8", build.seconds, probe.figures("build:")[0], "<= 0.75", build.megabytes)
        for file, yardstick, target in zip(files, probe.figures("solve:"), ["<= 1.5", "<= 0.4", "<= 0.3"]):
            ran = self.ours("batch", file, "--tables", tables)
            yield Figure(file.name, ran.seconds, yardstick, target, ran.megabytes)
        hard = ["solve", "15 11 8 12/14 10 9 13/2 6 1 4/3 7 5 0", "--goal", "first", "--format", "json"]
        two, one = (self.ours(*hard, "--heuristic", "pdb", "--tables", tables, threads=threads) for threads in (2, 1))
        speeds = [ran.total("generated") / ran.total("seconds") / 1e6 for ran in (two, one)]
        yield Figure("million nodes a second, 2 threads to 1", speeds[0], speeds[1], ">= 1.7", two.megabytes)

    def twentyfour_build(self) -> Iterator[Figure]:
        ran = self.ours("pdb", "build", "--size", "5x5", "--goal", "first", "--tables", self.fresh("6-6-6-6"))
        yardstick = run(self.probes / "tables5").figures("build:")[0]
        yield Figure("build 6-6-6-6", ran.seconds, yardstick, "<= 0.6", ran.megabytes)

    def twentyfour(self) -> Iterator[Figure]:
        boards, flags = self.data / "korf-felner-easy10.txt", ["--partition", "5x5-large", "--tables", self.tables]
        self.ours("pdb", "build", "--goal", "first", *flags)
        ran = self.ours("batch", boards, *flags)
        yardstick = run(self.probes / "tables5", boards).figures("solve:")[0]
        yield Figure(boards.name, ran.seconds, yardstick, "<= 0.2", ran.megabytes)

    def small_count(self) -> Iterator[Figure]:
        ran = self.count("3x4")
        yield Figure("count 3x4", ran.seconds, run(self.probes / "distances12", 4, 3).seconds, "<= 0.5", ran.megabytes)

    def large_count(self) -> Iterator[Figure]:
        ran = self.count("2x7")
        yield Figure("count 2x7", ran.seconds, run(self.probes / "distances14", 7, 2).seconds, "<= 0.35", ran.megabytes)

    def disk_count(self) -> Iterator[Figure]:
        ran = self.count("2x7", "--memory", "1G", "--dir", self.fresh("2x7"))
        yield Figure("count 2x7 through files", ran.seconds, 0, "1300 MB", ran.megabytes)

    def sparse(self) -> Iterator[Figure]:
        for size, depth, target in [("4x4", 27, "1500 MB"), ("5x5", 23, "2000 MB")]:
            ran = self.count(size, "--max-depth", depth)
            yield Figure(f"count {size} to depth {depth}", ran.seconds, 0, target, ran.megabytes)

    def fast(self) -> Iterator[Figure]:
        for side, (count, target, arguments) in BEAMS.items():
            boards = run(self.binary, "scramble", side, "--seed", 1, "--count", count).out.splitlines()
            runs = [self.ours("solve", board, "--algorithm", "fast", "--format", "json") for board in boards]
            probe = run(self.probes / "beam", f"n={side}", f"cnt={max(1, count // 10)}", *arguments.split())
            seconds, memory = statistics.mean(ran.seconds for ran in runs), max(ran.megabytes for ran in runs)
            yield Figure(f"fast {side}x{side}, a board", seconds, probe.figures(" t")[0], "<= 1", memory)
            length = statistics.mean(ran.total("length") for ran in runs)
            yield Figure(f"fast {side}x{side}, mean length to its target", length, target, "<= 1", memory)

    def mpi(self) -> Iterator[Figure]:
        batch = ["batch", self.random_boards(), "--tables", self.tables]
        self.ours("pdb", "build", "--tables", self.tables)
        one, two = self.ours(*batch), self.ranks(*batch)
        yield Figure("random.txt, 2 ranks to 2 threads", two.seconds, one.seconds, "<= 1.3", two.megabytes)
        one, two = self.count("2x7"), self.exact("2x7", self.ranks("distances", "2x7", "--format", "csv"))
        yield Figure("count 2x7, 2 ranks to 2 threads", two.seconds, one.seconds, "<= 1.3", two.megabytes)
        yield Figure("its MB, a rank to the process", two.megabytes, one.megabytes, "<= 0.6", two.megabytes)


SUITES: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "fifteen": Bench.fifteen,
    "6-6-6-6": Bench.twentyfour_build,
    "twentyfour": Bench.twentyfour,
    "3x4": Bench.small_count,
    "2x7": Bench.large_count,
    "2x7-disk": Bench.disk_count,
    "sparse": Bench.sparse,
    "fast": Bench.fast,
    "mpi": Bench.mpi,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--probes", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--binary", type=Path, default=Path("target/release/slidetile"))
    parser.add_argument("--tables", type=Path, default=Path("target/tables"), help="keeps the large tables")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    print(f"{'work':42} {'ours':>10} {'yardstick':>10} {'ratio':>6} {'(range)':13} {'target':8} {'MB':>6}")
    with tempfile.TemporaryDirectory(dir="target") as work:
        bench = Bench(arguments.binary, arguments.probes, arguments.data, Path(work), arguments.tables)
        for suite in arguments.suites:
            for rounds in zip(*(list(SUITES[suite](bench)) for _ in range(arguments.rounds))):
                ratios = [figure.ours / figure.yardstick if figure.yardstick else 0 for figure in rounds]
                ours = statistics.median(figure.ours for figure in rounds)
                yardstick = statistics.median(figure.yardstick for figure in rounds)
                spread = f"({min(ratios):.2f}-{max(ratios):.2f})"
                print(
                    f"{rounds[0].work:42} {ours:10.3f} {yardstick:10.3f} {statistics.median(ratios):6.2f} {spread:13} "
                    f"{rounds[0].target:8} {max(figure.megabytes for figure in rounds):6.0f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
