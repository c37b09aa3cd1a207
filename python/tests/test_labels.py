"""Answers, against a plain search and against the command."""

import dataclasses
import doctest
import json
import re
from pathlib import Path

import numpy as np
import pytest
import slidetile

DOCS = Path(__file__).parents[2] / "docs"


def test_lengths_of_every_state(truth):
    lengths = slidetile.lengths(truth.boards)
    assert lengths.dtype == np.int16
    assert lengths.tolist() == list(truth.distances.values())


def test_best_moves(truth):
    boards = list(truth.distances)[::11]
    expected = [
        [truth.distances.get(truth.moved(board, move)) == truth.distances[board] - 1 for move in "UDLR"]
        for board in boards
    ]
    best = slidetile.best_moves(boards, size="2x4")
    assert best.dtype == bool
    assert best.tolist() == expected
    assert (slidetile.best_moves(boards, size=(2, 4), notation="tile") == best[:, [1, 0, 3, 2]]).all()


def test_layers_have_every_state_once(truth):
    found = [(tuple(board.ravel().tolist()), at) for at, boards in slidetile.layers("2x4") for board in boards]
    assert len(found) == len(truth.distances)
    assert dict(found) == truth.distances


@pytest.mark.parametrize("goal", ["top-row", "rows", "1 1 2 ?/2 ? ? ?", [[1, 1, 2, 2], [3, 3, 3, 0]]])
def test_a_partial_goal_labels_its_own_layers(goal):
    layers = list(slidetile.layers("2x4", goal=goal))
    assert [len(boards) for _, boards in layers] == slidetile.distances("2x4", goal=goal).layers
    for distance, boards in layers:
        assert (slidetile.lengths(boards, goal=goal) == distance).all()
        assert (slidetile.estimate(boards, "manhattan", goal=goal) <= distance).all()
    (board,) = slidetile.scramble("2x4", seed=1, goal=goal)
    outcome = slidetile.solve(board, goal=goal)
    assert slidetile.solve(outcome.board, goal=goal).length == outcome.length > 0


def test_layers_to_a_depth_and_distances_agree():
    counted = slidetile.distances(17, max_depth=5, goal="first")
    chunks = list(slidetile.layers(17, max_depth=5, goal="first"))
    assert [len(boards) for _, boards in chunks] == counted.layers == [1, 2, 4, 10, 26, 66]
    assert chunks[0][1].ravel().tolist() == list(range(17 * 17))
    assert (counted.complete, counted.radius, counted.mean) == (False, None, None)


def test_the_multi_tile_metric(truth):
    pushes = {next(iter(truth.distances)): 0}
    queue = list(pushes)
    for board in queue:
        for move in "UDLR":
            after = board
            while (after := truth.moved(after, move)) is not None:
                if after not in pushes:
                    pushes[after] = pushes[board] + 1
                    queue.append(after)
    solver = slidetile.Solver(metric="mtm", size="2x4")
    assert solver.lengths(queue).tolist() == list(pushes.values())
    assert (solver.estimate(queue) <= list(pushes.values())).all()
    assert {tuple(board.ravel().tolist()): at for at, boards in solver.layers("2x4") for board in boards} == pushes
    assert solver.distances("2x4").metric == "mtm"
    outcome = slidetile.solve("0 1 2/4 5 3", metric="mtm")
    assert (outcome.length, outcome.moves, outcome.metric) == (2, "RRD", "mtm")
    with pytest.raises(slidetile.InputError, match="best moves cannot be used in the multi-tile metric"):
        solver.best_moves(queue)


def test_distances(truth):
    counted = slidetile.distances((2, 4))
    assert counted.layers == np.bincount(list(truth.distances.values())).tolist()
    assert counted.mean == pytest.approx(np.mean(list(truth.distances.values())))
    assert truth.lengths(counted.antipodes) == [counted.radius] == [36]


def test_an_unsolvable_board_is_marked():
    boards = [[2, 1, 3, 0], [1, 2, 0, 3]]
    assert slidetile.lengths(boards).tolist() == [-1, 1]
    assert slidetile.estimate(boards, "pdb").tolist() == [-1, 1]
    assert slidetile.estimate(boards, "manhattan").tolist() == [2, 1]
    assert not slidetile.best_moves(boards)[0].any()
    assert slidetile.solve(boards[0]).status == "unsolvable"


def test_no_length_is_unproven():
    boards = slidetile.scramble(6, 2, seed=1)
    boards[0] = slidetile.scramble(6, seed=1, walk=5)
    with pytest.raises(slidetile.LimitError, match="row 1: stopped at the node limit"):
        slidetile.lengths(boards, node_limit=10_000)
    for options in [{"algorithm": "fast"}, {"weight": 2}]:
        with pytest.raises(slidetile.InputError, match="optimal"):
            slidetile.lengths(boards, **options)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--walk", "5..30", "--goal", "spiral"], {"walk": (5, 30), "goal": "spiral"}),
        (["--distance", 12], {"distance": 12}),
    ],
)
def test_scrambles_are_the_commands(command, flags, options):
    rows = command("scramble", "2x5", "--count", 20, "--seed", 7, "--format", "json", *flags).splitlines()
    expected = [[list(map(int, row.split())) for row in json.loads(line)["board"].split("/")] for line in rows]
    assert slidetile.scramble("2x5", 20, seed=7, **options).tolist() == expected


def test_a_sample_that_is_not_uniform_says_so():
    with pytest.warns(slidetile.NotUniformWarning):
        boards = slidetile.scramble(8, 2, seed=1, distance=22)
    assert slidetile.lengths(boards).tolist() == [22, 22]


def test_an_outcome_and_estimates_are_the_commands(command, tmp_path):
    flags = ["--heuristic", "manhattan", "--notation", "number", "--best-moves", "--format", "json"]
    row = json.loads(command("solve", "724506831", "--goal", "first", *flags))
    outcome = slidetile.solve("724506831", goal=np.arange(9), heuristic="manhattan", notation="number", best_moves=True)
    further = {"seconds": outcome.seconds, "metric": "stm", "cost": outcome.length, "cost_kind": "unit"}
    assert dataclasses.asdict(outcome) == row | further

    boards = slidetile.scramble(3, 600, seed=1)
    np.save(tmp_path / "boards.npy", boards)
    rows = [json.loads(line) for line in command("evaluate", "boards.npy", "--format", "json").splitlines()]
    for heuristic in ["misplaced", "manhattan", "linear-conflict", "pdb"]:
        assert slidetile.estimate(boards, heuristic).tolist() == [row[heuristic] for row in rows]


def test_tables_are_shared_with_the_command(command, tmp_path):
    board = slidetile.scramble("2x5", seed=1)
    options = {"tables": tmp_path / "own", "heuristic": "pdb", "no_build": True}
    with pytest.raises(slidetile.LimitError):
        slidetile.lengths(board, **options)
    command("pdb", "build", "--size", "2x5", "--tables", "own")
    assert slidetile.lengths(board, **options) == slidetile.lengths(board, heuristic="linear-conflict")


def test_the_docstrings_hold():
    for module in [slidetile, slidetile._functions]:
        results = doctest.testmod(module)
        assert results.attempted > 0
        assert results.failed == 0


def examples(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_manual_labels_a_training_set(tmp_path, monkeypatch, truth):
    monkeypatch.chdir(tmp_path)
    exec(examples("python.md")[0].replace("4x4", "2x4").replace("100_000", "50"), {})  # noqa: S102
    saved = np.load("labels.npz")
    assert saved["lengths"].tolist() == truth.lengths(saved["boards"])
    assert saved["best_moves"].shape == (50, 4)


def test_the_manual_searches_with_a_model(truth):
    (code,) = (code for code in examples("python.md") if "heuristic=model" in code)
    names = {"np": np, "slidetile": slidetile}
    exec(code.replace("4x4", "2x4"), names)  # noqa: S102
    assert (names["verdicts"].status == "solved").all()
    assert names["verdicts"].optimum.tolist() == truth.lengths(names["tests"])


def test_the_manual_looks_up_an_exported_table(command, tmp_path, monkeypatch, truth):
    monkeypatch.chdir(tmp_path)
    table = json.loads(command("pdb", "build", "--size", "2x4", "--format", "json"))["path"]
    command("pdb", "export", table, "table.npy")
    (tmp_path / "table.json").write_text(command("pdb", "info", table, "--format", "json"))
    names = {}
    exec(examples("tables.md")[0], names)  # noqa: S102

    # The table has all the tiles, so its values are the optimal lengths.
    info = names["info"]
    goal = np.zeros(8, int)
    goal[info["cells"]] = range(1, 8)
    assert goal[info["blank"]] == 0
    boards = slidetile.scramble(info["size"], 200, seed=1, goal=goal)
    values = [names["look_up"](board.ravel().tolist(), goal.tolist()) for board in boards]
    assert values == slidetile.lengths(boards, goal=goal, heuristic="manhattan").tolist()
    assert np.bincount(names["table"])[:-1].tolist()[:37] == slidetile.distances("2x4").layers


def test_a_stopped_proof_keeps_its_solution() -> None:
    (board,) = slidetile.scramble("6x6", 1, seed=3)
    outcome = slidetile.solve(board, optimal=True, node_limit=100_000)
    assert (outcome.status, outcome.optimal) == ("limit", False)
    assert outcome.length is not None and outcome.lower_bound < outcome.length
