"""The stated room is true, and whatever does not fit is named."""

import numpy as np
import pytest

from picohop.link.client import cue_text
from picohop.model import Model, heap_budget
from picohop.wiring.parts import PARTS
from picohop_board.common import heap_plan, learnt_file
from support.full_boards import info, largest, random_model, running
from support.mix import Mix

BOARDS = pytest.mark.parametrize("tier", ["unix", "chip"])
LEARNERS = {
    "28x28": (lambda: random_model("dense", (28, 28), 590), 200),
    "8x8x3": (lambda: random_model("dense", (8, 24), 1000), 200),  # as many units as three levels
    "64x64": (lambda: Model((64, 64), "dense", np.empty((0, 4096), np.int8), ()), 100),
}


def pictures(model, count):
    return np.where(np.random.default_rng(7).random((count, model.units)) < 0.06, 100, -100)


def lessons(model, cues, labels=10):
    """A learnt file, as another model of this shape left it."""
    learnt = [(f"p{at % labels}", np.packbits(cue > 0).tobytes()) for at, cue in enumerate(cues)]
    return {"model.learnt": b"".join(learnt_file.pieces((model.width, model.height, 1), 0, learnt))}


def test_every_part_has_a_cost():
    assert set(heap_plan.PARTS) == {*PARTS["input"], *PARTS["display"]}
    assert set(heap_plan.OUTPUTS) == set(PARTS["output"])


@pytest.mark.parametrize("name", LEARNERS)
def test_the_plan_leaves_every_pico_room_to_learn(name):
    make, more = LEARNERS[name]
    model = make()
    for free in heap_budget.FREE_HEAP.values():
        assert heap_budget.plan(model, free).capacity >= len(model.labels) + more


@BOARDS
@pytest.mark.parametrize("name", LEARNERS)
def test_it_learns_forgets_and_learns_again_with_no_reset(tier, name):
    make, more = LEARNERS[name]
    model = make()
    cues = pictures(model, more)
    first = more - 1 if tier == "chip" else 0  # the emulator would take an hour over them all
    with running(tier, model, files=lessons(model, cues[:first])) as board:
        mix = Mix(board, model)
        assert mix.info["learnt"] == first and mix.info["room"] >= more - first
        for at in range(first, more):
            assert mix.ask(f"learn p{at % 10} {cue_text(cues[at])}")["new"]
        mix.ask("forget p9")
        assert mix.ask(f"learn again {cue_text(cues[-1])}")["new"]
        assert mix.ask(f"recall {cue_text(cues[-1])}")["label"] == "again"


@pytest.mark.parametrize("tier", ["unix"])
@pytest.mark.parametrize("label", ["p1", "new {}", "{:x>64}"])
def test_it_learns_until_its_room_is_used_and_keeps_that_after_a_reset(tier, label):
    model = random_model("dense", (32, 32), len(largest(tier, "dense").labels) - 60)
    cues, learnt = pictures(model, 70), 0
    with running(tier, model) as board:
        mix = Mix(board, model)
        while mix.ask("info")["room"]:
            mix.ask(f"learn {label.format(learnt)} {cue_text(cues[learnt])}")
            learnt += 1
        assert learnt == mix.info["room"] if len(label) < 7 else learnt >= mix.info["room"] // 3
        assert "forget a label" in mix.ask(f"learn last {cue_text(cues[-1])}", "full")["error"]
        board.reset()
        said = info(board)
        assert not said["problem"] and said["learnt"] == learnt > 10
        mix.ask(f"forget {label.format(0)}")
        mix.ask(f"learn last {cue_text(cues[-1])}")


@BOARDS
@pytest.mark.parametrize("shape", [(16, 16), (64, 64)])
def test_a_board_that_starts_full_of_lessons_goes_on_answering(tier, shape):
    stored = len(largest(tier, "dense", shape=shape).labels) - 60
    model = random_model("dense", shape, stored)
    with running(tier, model) as board:
        cues = pictures(model, info(board)["room"])
    with running(tier, model, files=lessons(model, cues, labels=len(cues))) as board:
        mix = Mix(board, model)
        assert mix.info["learnt"] == len(cues) >= 20
        mix.run(30)


@pytest.mark.parametrize("tier", ["unix"])
def test_what_does_not_fit_is_named(tier):
    full = largest(tier, "dense")
    with running(tier, random_model("dense", (32, 32), len(full.labels) + 5)) as board:
        said = info(board)
        assert said["problem"].startswith("model.hop: it is") and "width" not in said
    with running(tier, full, ("function",)) as board:
        said = info(board)
        assert "the parts in wiring.json need" in said["problem"] and said["patterns"]
    with running(tier, full, files=lessons(full, pictures(full, 40))) as board:
        said = info(board)
        assert (said["problem"], said["kept"]) == (None, ["model.learnt"])
        assert "of its 40 patterns" in said["warning"]


@BOARDS
def test_a_matrix_of_400_units_fits_every_pico(tier):
    model = random_model("matrix", (20, 20), 26, labels=26)
    assert all(heap_budget.fits(model, board) for board in heap_budget.FREE_HEAP)
    with running(tier, model) as board:
        mix = Mix(board, model)
        assert mix.ask(f"recall {cue_text(100 * model.patterns[3])}")["label"] == "p3"
