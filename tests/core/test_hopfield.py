"""Every engine on the host is held to the plain page, `hopfield.py`."""

from pathlib import Path

import numpy as np
import pytest

import picohop
from picohop import Hopfield, hopfield
from picohop.network import HebbEngine, RecallOptions, settle
from picohop_board.common.limits import ORDERS, TIES


def test_the_page_is_short():
    assert len(Path(hopfield.__file__).read_text("utf-8").splitlines()) < 200


def test_the_three_unit_example():
    net = Hopfield.hebb([[-1, -1, 1], [1, -1, -1], [-1, 1, 1]], labels="ABC")
    assert net.weights.tolist() == [[0, -1, -3], [-1, 0, 1], [-3, 1, 0]]
    run = net.recall([1, 1, 1])
    assert (net.energy([1, 1, 1]), run.state.tolist(), run.energy) == (3, [-1, 1, 1], -5)
    assert [step.field for step in run.steps[:3]] == [-4, 2, 4]
    assert repr(run).startswith("<Run stable, stored C")


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("tie", TIES)
@pytest.mark.parametrize("rule", ["hebb", "widrow-hoff", "storkey", "projection", "sweep"])
def test_a_model_takes_the_same_steps_as_the_plain_page(rule, tie, order):
    rng = np.random.default_rng([len(rule), len(tie), len(order)])
    for units in rng.integers(7, 30, 3):
        model = picohop.train(rng.choice([-1, 1], (4, units)), rule, tie=tie)
        for seed, cue in enumerate(rng.choice([-1, 1], (12, units))):
            run = Hopfield.from_model(model, cue).recall(cue, order, seed=seed)
            result = model.recall(cue, order=order, seed=seed)
            assert result.state.tolist() == run.state.tolist()
            assert (result.flips, result.sweeps, result.energy) == (
                run.flips,
                run.sweeps,
                run.energy,
            )
            assert list(model.trace(100 * cue, order=order, seed=seed)) == run.steps
            assert result.outcome in ("unsettled", "blank") or run.outcome == "stable"
            assert np.array_equal(result.overlaps, run.overlaps)


def test_so_does_hebb_without_its_matrix():
    rng = np.random.default_rng(0)
    patterns, cues = rng.choice(np.int8([-1, 1]), (2, 20, 300))
    net = Hopfield.hebb(patterns)
    end = settle(HebbEngine(patterns), cues * np.float32(100), RecallOptions())
    assert np.array_equal(end.levels / 100, [net.recall(cue).state for cue in cues])


@pytest.mark.parametrize(("count", "units", "ink"), [(80, 1024, 0.5), (301, 1201, 0.02)])
def test_hebbs_sums_are_exact_whether_the_patterns_are_alike_or_not(count, units, ink):
    rng = np.random.default_rng(1)
    patterns = np.where(rng.random((count, units)) < ink, 1, -1).astype(np.int8)
    levels = patterns[:5] * rng.integers(95, 101, (5, units))
    signs, weights = np.sign(levels), hopfield.hebb_weights(patterns).astype(np.int64)
    engine, cues = HebbEngine(patterns), levels.astype(np.float32)
    assert np.array_equal(engine.fields(cues, cues), levels @ weights)
    assert np.array_equal(
        engine.energy(np.sign(cues), cues), np.vecdot(signs @ weights, signs) / -2
    )
