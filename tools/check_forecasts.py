#!/usr/bin/env python3
"""Compares the forecasts for some boards with the searches that were then made.

    slidetile batch boards.txt --plan --format json > plan.json
    slidetile batch boards.txt --output results.json
    tools/check_forecasts.py plan.json results.json

It takes each iteration that was searched to its end and has over ten million nodes.
"""

import argparse
import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LEAST_NODES = 10_000_000
TOLERANCE = 1.5


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def ratios(plan: Path, results: Path) -> Iterator[float]:
    """The ratios of forecast nodes to real nodes. An iteration without a forecast gives 0."""
    forecasts = {(line["id"], line["bound"]): line["nodes"] for line in rows(plan)}
    for row in rows(results):
        for iteration in row["iterations"] or []:
            is_whole = iteration["bound"] < row["lower_bound"]
            if is_whole and iteration["generated"] > LEAST_NODES:
                yield forecasts.get((row["id"], iteration["bound"]), 0) / iteration["generated"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("plan", type=Path)
    parser.add_argument("results", type=Path)
    arguments = parser.parse_args()
    found = sorted(ratios(arguments.plan, arguments.results))
    if not found:
        sys.exit("no iteration is large enough")
    near = sum(1 / TOLERANCE <= ratio <= TOLERANCE for ratio in found)
    print(f"{near} of {len(found)} forecasts are within {TOLERANCE}x")
    print(f"forecast over real nodes: {found[0]:.2f} to {found[-1]:.2f}, median {statistics.median(found):.2f}")


if __name__ == "__main__":
    main()
