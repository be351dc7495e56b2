"""Whatever the heap plan accepts goes on answering, and it accepts nearly all that would."""

import os

import pytest

from picohop.install import bundle
from picohop.model import heap_budget
from picohop_board.common import heap_plan
from picohop_board.common.model_data import WHOLE
from support.full_boards import free_heap, largest, planned, random_model, running
from support.mix import Mix
from support.tiers import run_script

pytestmark = pytest.mark.parametrize("tier", ["unix", "chip"])

REQUESTS = int(os.environ.get("PICOHOP_MIX", 200))
HEAVIEST = {  # Unix has no pins
    "unix": ("function", "call"),
    "chip": ("function", "ws2812", "pin", "servo", "buzzer", "uart", "call"),
}

# Today's figures, with 1 KB or so to spare. If they must move, so must `heap_plan.LOADED`.
UNIX_FREE = 185_000  # when the board makes its plan. It steps by 8 KB as the table of names grows
RESIDENT_CODE = 34_400  # bytes of .mpy files for the Pico: Unix keeps machine code off its heap


@pytest.mark.parametrize("wired", [False, True], ids=["bare", "wired"])
@pytest.mark.parametrize("engine", ["matrix", "hebb", "dense"])
def test_the_largest_model_survives_the_mix(tier, engine, wired):
    parts = HEAVIEST[tier] * wired
    shape = (20, 20) if wired else None if engine == "hebb" else (32, 32)
    model = largest(tier, engine, parts, shape=shape)
    with running(tier, model, parts) as board:
        mix = Mix(board, model)
        assert mix.info["input"] == wired
        mix.run(REQUESTS)


@pytest.mark.parametrize("engine", ["matrix", "hebb", "dense"])
def test_so_does_the_largest_that_the_plan_treats_as_small(tier, engine):
    """That is one with a whole matrix, or else with heap enough to skip the rehearsal."""
    free = free_heap(tier) - 200
    if engine == "dense":
        cases = [((32, 32), count) for count in range(1, 2000)]
    else:
        cases = [((16, width), 8) for width in range(4, 32)]
    plans = [planned(free, tier, engine, *case) for case in cases]
    small = [plan.roomy if engine == "dense" else plan.layout == WHOLE for plan in plans]
    model = random_model(engine, *cases[small.index(False) - 1])
    with running(tier, model) as board:
        Mix(board, model).run(REQUESTS)


@pytest.mark.parametrize("engine", ["matrix", "dense"])
def test_so_it_does_when_the_firmware_is_source(tier, engine):
    model = largest(tier, engine, source=True)
    with running(tier, model, source=True) as board:
        Mix(board, model).run(REQUESTS)


def test_the_firmware_takes_no_more_than_the_host_allows_for(tier):
    if tier == "chip":
        pico_w = free_heap(tier) < 210_000
        assert free_heap(tier) >= heap_budget.FREE_HEAP["Pico W" if pico_w else "Pico"]
        return
    assert free_heap(tier) - heap_plan.LOADED[False] >= UNIX_FREE
    names = run_script(tier, "import sys, picohop_board.app\nprint(*sys.modules)").split()
    code = bundle.firmware("armv6m")
    resident = sum(len(code.get(name.replace(".", "/") + ".mpy", b"")) for name in names)
    assert 0.8 * RESIDENT_CODE < resident <= RESIDENT_CODE
    # The plan leaves a margin, so a regression shows sooner with part of that taken back.
    model = largest(tier, "dense")
    with running(tier, model, ballast=2_000) as board:
        Mix(board, model).run()


def test_little_more_would_fit(tier):
    model = largest(tier, "dense")
    ballast = 24_000 if tier == "unix" else 9_500
    with (
        running(tier, model, ballast=ballast) as board,
        pytest.raises(AssertionError, match="memo"),
    ):
        Mix(board, model).run()


def test_an_upload_past_the_free_heap_is_refused_and_harms_nothing(tier):
    model = random_model("dense", (8, 8), 20)
    with running(tier, model) as board:
        mix = Mix(board, model)
        free = mix.info["free"]
        for size in (free + 20_000, free - 4_000):
            assert "does not fit" in mix.ask(f"upload {size}", ".")["error"]
        mix.ask(f"upload {free * 5 // 8}")  # reading it as a model takes that much again
        assert "does not fit" in mix.ask("upload model", ".")["error"]
        mix.learn()
        assert mix.learnt and mix.ask("info")["free"] > free - 40_000
