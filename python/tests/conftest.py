"""SLIDETILE names the command. No test touches the user's own tables."""

import os
import subprocess
from collections import deque

import numpy as np
import pytest

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    os.environ["SLIDETILE_CACHE"] = str(folder)
    return folder


@pytest.fixture
def command(tmp_path):
    program = os.path.abspath(os.environ["SLIDETILE"])

    def run(*words, text=None):
        line = [program, *map(str, words)]
        return subprocess.run(line, cwd=tmp_path, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout

    return run


class Truth:
    """The 2x4, searched one state at a time."""

    shape = (2, 4)

    def __init__(self):
        goal = (1, 2, 3, 4, 5, 6, 7, 0)
        self.distances = {goal: 0}
        queue = deque([goal])
        while queue:
            board = queue.popleft()
            for after in (self.moved(board, move) for move in STEPS):
                if after is not None and after not in self.distances:
                    self.distances[after] = self.distances[board] + 1
                    queue.append(after)
        self.boards = np.array(list(self.distances)).reshape(-1, *self.shape)

    def moved(self, board, move):
        blank = board.index(0)
        row, column = np.add(divmod(blank, 4), STEPS[move])
        if not (0 <= row < 2 and 0 <= column < 4):
            return None
        tiles = list(board)
        tiles[blank], tiles[row * 4 + column] = tiles[row * 4 + column], 0
        return tuple(tiles)

    def lengths(self, boards):
        return [self.distances[tuple(board.ravel().tolist())] for board in boards]


@pytest.fixture(scope="session")
def truth():
    return Truth()
