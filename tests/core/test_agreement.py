"""The textbook loop, numpy and the firmware on each stand-in give the same integers."""

from contextlib import ExitStack
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from core import textbook
from picohop import network
from picohop.install import bundle
from picohop.link import Board, selftest
from picohop.sim import open_port
from picohop_board.common.limits import ORDERS
from support import firmware_files, new_board, run_cli

SIZES = (1, 2, 5, 13, 33, 47, 70)


def trials(kind, sizes=SIZES, cases=12):
    rng = np.random.default_rng(selftest.KINDS.index(kind))
    for units in sizes:
        model = selftest.random_model(kind, units, rng)
        yield model, [selftest.random_case(model, rng) for _ in range(cases)]


@pytest.fixture(scope="module")
def boards():
    """A client for each tier, started on first use, with the firmware and no model."""
    with ExitStack() as stack:

        @cache
        def connect(tier):
            firmware = firmware_files(tier)
            device = stack.enter_context(
                new_board(tier, firmware | {"main.py": bundle.main_file()})
            )
            port = stack.enter_context(open_port(device.line))
            return stack.enter_context(Board.open(port.name, 120))

        yield connect


@pytest.mark.parametrize("kind", selftest.KINDS[:-1])  # the textbook does not move its cues
def test_numpy_is_the_textbook_loop(kind):
    for model, cases in trials(kind, (*SIZES[:-1], 9, 17, 21), 25):
        for case in cases:
            result = model.settle(case.levels[None], **case.options)[0]
            *expected, rested = textbook.recall(model, case.levels, **case.options)
            assert [result.state.tolist(), result.flips, result.sweeps, result.energy] == expected
            assert result.outcome == "blank" or rested == (result.outcome != "unsettled")


@pytest.mark.parametrize("kind", selftest.KINDS)
def test_the_firmware_is_numpy(kind, tier, boards):
    for model, cases in trials(kind):
        assert selftest.compare(boards(tier), kind, model, cases).differences == []


def test_the_firmware_explains_pictures_as_numpy_does(tier, boards):
    sizes = range(20, 130, 12 if tier == "chip" else 2)
    seen = set()
    for model, cases in trials("pictures", sizes, 20):
        assert selftest.compare(boards(tier), "pictures", model, cases).differences == []
        seen |= {model.settle(case.levels[None], **case.options)[0].explanation for case in cases}
    assert seen >= {"exact", "noise", "move", "part", None}


@pytest.mark.parametrize("kind", selftest.KINDS)
def test_the_firmware_traces_as_numpy_does(kind, tier, boards):
    board = boards(tier)
    for model, cases in trials(kind, (3, 11), 6):
        board.upload(model.to_bytes())
        board.request("upload model")
        for case in cases:
            options = case.options
            reply = board.recall(case.levels, trace=True, model="uploaded", **options)
            ours = [
                [s, u, round(100 * f), x, e]
                for s, u, f, x, e in model.trace(case.levels, **options)
            ]
            assert reply["steps"] == ours
            assert reply["energy"] == model.settle(case.levels[None], **options)[0].energy


@pytest.mark.parametrize("kind", selftest.KINDS)
@pytest.mark.parametrize("order", ORDERS)
def test_many_cues_are_each_as_if_alone(kind, order):
    for model, cases in trials(kind, (6, 29), 40):
        levels = np.array([case.levels for case in cases])
        together = model.settle(levels, order=order, seed=5)
        alone = [model.settle(cue[None], order=order, seed=5)[0] for cue in levels]
        assert [result.fields() for result in together] == [result.fields() for result in alone]


@pytest.mark.parametrize("kind", selftest.KINDS[:-1])
@pytest.mark.parametrize("order", ["fixed", "random"])
def test_energy_never_rises_once_nothing_is_grey(kind, order):
    falls = 0
    for model, cases in trials(kind):
        for case in cases:
            sharp = (abs(case.levels) == 100).all()
            steps = model.trace(case.levels, order=order, tie=case.options["tie"])
            energies = [step.energy for step in steps if sharp or step.sweep > 1]
            assert all(before >= after for before, after in pairwise(energies))
            falls += len(set(energies)) > 1
    assert falls > 5


@pytest.mark.parametrize("order", ORDERS)
def test_hebb_from_patterns_is_the_matrix_on_the_host_too(order):
    for model, cases in trials("hebb", (7, 300)):
        cues, options = np.array([case.levels for case in cases]), network.RecallOptions(order)
        engines = model.engine, network.HebbEngine(model.patterns)
        by_matrix, by_patterns = (network.settle(engine, cues, options) for engine in engines)
        assert all(map(np.array_equal, by_matrix, by_patterns))
        assert np.array_equal(*(engine.energy(np.sign(cues), cues) for engine in engines))


def test_selftest_passes_on_a_sound_board_and_fails_on_a_faulty_one(serve):
    files = bundle.firmware() | {"main.py": bundle.main_file()}
    rows = run_cli("selftest", "-p", serve("virtual", files).name, "--cases", 3, "--json").json
    assert [row["differences"] for row in rows] == [[]] * 18

    driver = files["picohop_board/network/orders.py"].replace(b"1664525", b"1664521")
    faulty = serve("virtual", files | {"picohop_board/network/orders.py": driver})
    run = run_cli("selftest", "-p", faulty.name, ok=False)
    assert "DIFFERS" in run.stdout
    assert "the board differs" in run.error
