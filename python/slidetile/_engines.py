"""Keeps the last few engines. They share one set of open tables, so a call does not open and check them anew."""

import functools
import multiprocessing
import os
from typing import Any

from ._native import Engine, OpenTables

KEPT_ENGINES = 8
# An engine serves every value of these.
KEYWORDS_OF_BOARDS = ("goal", "goals", "size", "blank")

_tables = OpenTables()
_is_forked = False


def engine_for(keywords: dict[str, Any]) -> Engine:
    partition = keywords.get("partition", "")
    partition_written = os.stat(partition).st_mtime_ns if os.path.isfile(partition) else None
    surroundings = (os.environ.get("SLIDETILE_CACHE"), partition_written)
    own = frozenset(item for item in keywords.items() if item[0] not in KEYWORDS_OF_BOARDS)
    is_worker = _is_forked or multiprocessing.parent_process() is not None
    return _engine(own, is_worker, surroundings)


@functools.lru_cache(maxsize=KEPT_ENGINES)
def _engine(keywords: frozenset[tuple[str, Any]], is_worker: bool, _surroundings: object) -> Engine:
    return Engine(dict(keywords), _tables, copy_tables=not is_worker)


def _start_afresh() -> None:
    """An engine may have threads, and locks that its callers hold. Neither would be released in a child."""
    global _tables, _is_forked
    _engine.cache_clear()
    _tables = OpenTables()
    _is_forked = True


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
