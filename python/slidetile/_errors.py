"""The package's exceptions and warnings."""

from typing import Any

import numpy as np


class Error(Exception):
    """A table, a file or the system is at fault. The other errors are kinds of this one."""


class InputError(Error, ValueError):
    """A board or an option is wrong. One of many boards is named by its row, from 0."""


class LimitError(Error):
    """A limit on time, nodes or memory came before the answer, or a table may not be built."""

    partial: "np.ma.MaskedArray[Any, Any] | None" = None
    """What `lengths` or `best_moves` finished. The rows that a limit stopped are masked."""


class NotUniformWarning(UserWarning):
    """Boards are at the distance that was asked for, but some were likelier than others."""
