"""Threads, signals, progress and other processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import slidetile

# Misplaced tiles would take years over its 72 moves.
ENDLESS = {"heuristic": "misplaced"}
HARD_BOARD = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0"
# A wait that lasts this long is taken for a hang.
PATIENCE = 300


@pytest.fixture
def ctrl_c_is_heard():
    """A shell starts its background jobs with the signal ignored, and Python leaves it so."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.usefixtures("ctrl_c_is_heard")
@pytest.mark.parametrize(
    "call",
    [
        lambda **options: slidetile.solve(HARD_BOARD, **ENDLESS, **options),
        lambda **options: slidetile.lengths([HARD_BOARD] * 9, **ENDLESS, **options),
        lambda **options: slidetile.scramble(2, 10**8, walk=10**4, **options),
        lambda **options: slidetile.scramble(4, 1, walk=10**9, **options),
        lambda **options: sum(1 for _ in slidetile.layers(4, max_depth=28, **options)),
    ],
)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_call(call):
    begun = threading.Event()
    interrupter = threading.Thread(target=lambda: begun.wait(PATIENCE) and os.kill(os.getpid(), signal.SIGINT))
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        call(progress=lambda done, total: begun.set())
    interrupter.join()
    assert slidetile.solve("1 2/0 3").moves == "R"


def test_progress_is_told_and_shown(truth, capsys):
    told = []
    slidetile.lengths(truth.boards, progress=lambda *news: told.append(news))
    assert told == sorted(told)
    assert told[-1] == (20160, 20160)
    assert capsys.readouterr().err == ""
    slidetile.distances("2x4", progress=True)
    assert "20,160 states" in capsys.readouterr().err


def test_an_error_in_progress_stops_the_call():
    with pytest.raises(ZeroDivisionError):
        slidetile.solve(HARD_BOARD, **ENDLESS, progress=lambda done, total: 1 / 0)


def label(solver, boards):
    return solver.lengths(boards).tolist()


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("options", [{"heuristic": "pdb"}, {"algorithm": "bfs"}])
def test_a_solver_that_has_been_used_serves_workers(truth, method, options):
    solver = slidetile.Solver(**options)
    boards = truth.boards[::1999]
    assert label(solver, boards) == truth.lengths(boards)
    with multiprocessing.get_context(method).Pool(2) as pool:
        found = pool.starmap_async(label, [(solver, boards)] * 4).get(PATIENCE)
    assert found == [truth.lengths(boards)] * 4


def test_layers_begun_before_a_fork_go_on_only_in_the_parent():
    layers = slidetile.layers("2x4")
    assert next(layers)[0] == 0

    def in_child():
        with pytest.raises(slidetile.Error, match="fork"):
            next(layers)

    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join(PATIENCE)
    assert child.exitcode == 0
    assert sum(len(boards) for _, boards in layers) == 20159


def test_layers_that_are_dropped_let_go_of_their_folder(tmp_path):
    for _ in slidetile.layers("3x3", dir=tmp_path):
        break
    assert slidetile.distances("3x3", dir=tmp_path).total == 181440


def test_the_interpreter_exits_cleanly_during_a_call():
    program = f"""
import threading, slidetile
begun = threading.Event()
options = dict({ENDLESS}, progress=lambda done, total: begun.set())
threading.Thread(target=lambda: slidetile.solve("{HARD_BOARD}", **options), daemon=True).start()
begun.wait()
"""
    ran = subprocess.run([sys.executable, "-c", program], check=False, capture_output=True, timeout=PATIENCE)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_all_goals_and_options_share_the_open_tables(tmp_path):
    for number, goal in enumerate(["1 2 3/4 5 6/7 8 0", "2 3 1/4 5 6/7 8 0", "3 1 2/4 5 6/7 8 0"]):
        slidetile.solve("1 2 3/4 0 5/7 8 6", goal=goal, heuristic="pdb", tables=tmp_path, node_limit=1000 + number)
    assert Path("/proc/self/maps").read_text().count(f"{tmp_path}/3x3") == 1
