"""Waits for the engine's jobs, and shows how far they are."""

import logging
import sys
import time
from collections.abc import Generator
from typing import TypeVar

from ._native import Job
from ._options import Progress

REDRAW_SECONDS = 0.25

_logger = logging.getLogger("slidetile")

Result = TypeVar("Result")


def results(job: Job[Result], progress: Progress | None, total: int | None, unit: str) -> Generator[Result, None, None]:
    """Each result of a job as it comes. The job is stopped by any exception, Ctrl-C among them."""
    reporter = Reporter(progress, total, unit)
    try:
        while job.is_running():
            polled = job.poll()
            reporter.report(*job.progress())
            if polled is not None:
                yield polled
    finally:
        job.close()
        reporter.finish()


def result(job: Job[Result], progress: Progress | None, total: int | None, unit: str = "boards") -> Result:
    (only,) = results(job, progress, total, unit)
    return only


class Reporter:
    """Shows a job's progress. Notices, as of a table being built, go to the log too."""

    def __init__(self, progress: Progress | None, total: int | None, unit: str) -> None:
        self._progress = progress
        self._total = total
        self._unit = unit
        self._done = 0
        self._started = time.monotonic()
        self._drawn = self._started

    def finish(self) -> None:
        if self._progress is True:
            self._draw(end="\n")

    def report(self, done: int, notices: list[str]) -> None:
        self._done = done
        for notice in notices:
            _logger.info("%s", notice)
            if self._progress is True:
                print(f"\rslidetile: {notice}", file=sys.stderr)
        if callable(self._progress):
            self._progress(done, self._total)
        elif self._progress is True and time.monotonic() >= self._drawn + REDRAW_SECONDS:
            self._draw(end="")

    def _draw(self, end: str) -> None:
        self._drawn = time.monotonic()
        total = "" if self._total is None else f" of {self._total:,}"
        line = f"\rslidetile: {self._done:,}{total} {self._unit} in {self._drawn - self._started:.1f} s"
        print(line, end=end, file=sys.stderr, flush=True)
