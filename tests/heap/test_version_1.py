"""Whatever version 1 promised a Pico with MicroPython 1.25 still runs there."""

import numpy as np
import pytest

from picohop.install import bundle
from picohop.link import Board, selftest
from picohop.model import heap_budget
from picohop_board.common import heap_plan
from picohop_board.common.limits import MAX_PATTERNS
from picohop_board.common.model_data import ModelData
from support.full_boards import free_heap, random_model, running
from support.mix import Mix

FREE = 239_000


def most_patterns(units, matrix, label_each):
    """By the budget that version 1 was flashed under, with labels of four letters."""
    left = FREE - 52_000 - 20 * units - matrix * units * (units + 16) - 52
    return min(MAX_PATTERNS, left // ((units + 31) // 32 * 4 + 18 + 52 * label_each))


@pytest.mark.parametrize("label_each", [False, True])
@pytest.mark.parametrize("rule", ["dense", "hebb", "sweep"])
def test_the_plan_accepts_every_size(rule, label_each):
    matrix = rule == "sweep"
    for units in range(1, 415 if matrix else 9_280):
        sizes = ModelData(rule, units, 1)
        sizes.count, sizes.ancestor = most_patterns(units, matrix, label_each), 1
        labels = sizes.count if label_each else 1
        plan = heap_plan.plan(0, sizes, matrix, labels, 5 * labels)
        assert plan.needed - heap_budget.LEAN_SAVING <= FREE


def test_only_a_version_1_model_that_needs_it_gets_lean_firmware():
    count = most_patterns(1024, False, False)
    old, new = (random_model("dense", (32, 32), count, ancestor=crc) for crc in (1, 0))
    assert heap_budget.needs_lean(old, FREE) and not heap_budget.needs_lean(old, 480_000)
    assert not heap_budget.needs_lean(old, FREE, source=True)
    assert heap_budget.heap_needed(new) > FREE and not heap_budget.needs_lean(new, FREE)


@pytest.mark.parametrize("tier", ["unix", "chip"])
def test_lean_firmware_recalls_as_the_host_does(tier, serve):
    files = bundle.firmware({"chip": "armv6m", "unix": "x64"}[tier], lean=True)
    port = serve(tier, files | {bundle.MAIN: bundle.main_file()})
    with Board.open(port.name) as board:
        assert [outcome.differences for outcome in selftest.run(board, cases=6)] == [[]] * 18


@pytest.mark.parametrize("tier", ["chip"])
@pytest.mark.parametrize("rule", ["dense", "hebb"])
def test_the_fullest_survives_the_mix(tier, rule):
    if free_heap(tier) < FREE:
        pytest.skip("needs the Pico's image of MicroPython 1.25")
    shape = (32, 36)  # where version 1 fitted the most beyond what a new model may have
    model = random_model(rule, shape, most_patterns(np.prod(shape), False, False), 3, ancestor=1)
    with running(tier, model, lean=True) as board:
        Mix(board, model).run(200 if rule == "dense" else 30)
