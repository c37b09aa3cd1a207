"""Keeps the last few engines, so that a call does not open and check its tables anew."""

import functools
import os
from typing import Any

from ._native import Engine

KEPT_ENGINES = 8


def engine_for(keywords: dict[str, Any]) -> Engine:
    partition = keywords.get("partition", "")
    partition_written = os.stat(partition).st_mtime_ns if os.path.isfile(partition) else None
    surroundings = (os.environ.get("SLIDETILE_CACHE"), partition_written)
    return _engine(frozenset(keywords.items()), surroundings)


@functools.lru_cache(maxsize=KEPT_ENGINES)
def _engine(keywords: frozenset[tuple[str, Any]], _surroundings: object) -> Engine:
    return Engine(dict(keywords))


# An engine may have threads, and locks that its callers hold. Neither would be released in a child.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_engine.cache_clear)
