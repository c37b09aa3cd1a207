"""Shows how far a call is."""

import logging
import sys
import time
from typing import Self

from ._options import Progress

REDRAW_SECONDS = 0.25

_logger = logging.getLogger("slidetile")


class Listener:
    """The engine calls it many times a second. Notices, as of a table being built, go to the log too."""

    def __init__(self, progress: Progress | None, total: int | None, unit: str = "boards") -> None:
        self._progress = progress
        self._total = total
        self._unit = unit
        self._done = 0
        self._started = time.monotonic()
        self._drawn = self._started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress is True:
            self._draw(end="\n")

    def __call__(self, done: int, notices: list[str]) -> None:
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
